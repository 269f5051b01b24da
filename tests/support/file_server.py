"""Serves a folder at the loopback, from a process of its own, since QGIS holds Python's lock."""

import contextlib
import http.server
import subprocess
import sys
from pathlib import Path


@contextlib.contextmanager
def serving(folder):
    """Gives the host and its port."""
    with subprocess.Popen([sys.executable, __file__], cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            yield f"127.0.0.1:{int(server.stdout.readline())}"
        finally:
            server.kill()


class Handler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def parse_request(self):
        """A file whose name has the word private needs a login."""
        if not super().parse_request():
            return False
        if "private" in self.path and "Authorization" not in self.headers:
            self.send_error(401)
            return False
        return True

    def do_GET(self):
        """GDAL reads rasters by ranges."""
        path = Path(self.translate_path(self.path))
        if "Range" not in self.headers or not path.is_file():
            return super().do_GET()
        whole = path.read_bytes()
        first, last = map(int, self.headers["Range"].removeprefix("bytes=").split("-"))
        part = whole[first : last + 1]
        self.send_response(206)
        self.send_header("Content-Range", f"bytes {first}-{first + len(part) - 1}/{len(whole)}")
        self.send_header("Content-Length", str(len(part)))
        self.end_headers()
        return self.wfile.write(part)


if __name__ == "__main__":
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as listener:
        print(listener.server_port, flush=True)
        listener.serve_forever()
