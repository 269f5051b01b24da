"""A child process that takes and gives lines of JSON."""

from __future__ import annotations

import collections
import contextlib
import json
import queue
import signal
import subprocess  # nosec B404 (the engine is a program)
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Any, cast

LAST_WORDS = 5
"""The lines of its standard error that the report of a crash quotes."""


class Process:
    def __init__(self, command: Sequence[str], environment: Mapping[str, str]) -> None:
        self._child = subprocess.Popen(  # nosec B603 (no shell, and the user's own program)
            command,
            cwd=Path(command[0]).anchor,  # So that it holds no folder of the user's.
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            start_new_session=True,  # So that Ctrl-C reaches only QGIS, which sends a cancel.
        )
        self._input = cast("IO[bytes]", self._child.stdin)
        self._messages: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._last_words: collections.deque[bytes] = collections.deque(maxlen=LAST_WORDS)
        # Windows cannot wait for a pipe with a time limit, so threads read them.
        self._error_reader = threading.Thread(target=self._read_errors, daemon=True)
        self._error_reader.start()
        threading.Thread(target=self._read_messages, daemon=True).start()

    @property
    def pid(self) -> int:
        return self._child.pid

    def is_running(self) -> bool:
        return not self._input.closed and self._child.poll() is None

    def send(self, message: Mapping[str, object]) -> None:
        """If the process has ended, receive() tells."""
        with contextlib.suppress(OSError):
            self._input.write(json.dumps(message).encode() + b"\n")
            self._input.flush()

    def receive(self, seconds: float) -> dict[str, Any] | None:
        """An empty message if none came in that time, and None once the process has ended."""
        try:
            return self._messages.get(timeout=seconds)
        except queue.Empty:
            return {}

    def close(self) -> None:
        """The engine then cancels any run, tidies up and ends."""
        with contextlib.suppress(OSError):
            self._input.close()

    def kill(self) -> None:
        self._child.kill()
        self.close()

    def wait(self, seconds: float) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(seconds)

    def how_it_ended(self) -> str:
        status = self._child.wait()
        self._error_reader.join(1)
        if status < 0:
            how = f"signal {-status}, {signal.strsignal(-status)}"
        else:
            how = f"status {status:#x}" if status > 255 else f"status {status}"
        if sys.platform != "win32" and status == -signal.SIGKILL:
            how += ", as when the machine runs out of memory"
        said = b"".join(self._last_words).decode(errors="replace").strip()
        return f"{how}: {said}" if said else how

    def _read_errors(self) -> None:
        with cast("IO[bytes]", self._child.stderr) as errors:
            for line in errors:
                self._last_words.append(line[:300])

    def _read_messages(self) -> None:
        with cast("IO[bytes]", self._child.stdout) as output:
            try:
                for line in output:
                    message = dict(json.loads(line))
                    if "bytes" in message:
                        message["cells"] = output.read(message["bytes"])
                    self._messages.put(message)
            except (ValueError, TypeError):  # It is some other program, or it died in mid-line.
                self._child.kill()
        self._messages.put(None)
        self._child.wait()
