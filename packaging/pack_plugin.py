"""Writes the plugin's ZIP, with the SHA-256 of each archive of the engine that lies beside it.

pack_plugin.py BUILT_ZIP OUTPUT_FOLDER
"""

import hashlib
import sys
import zipfile
from pathlib import Path

from bundling import project_version

DIGESTS = "terracast_qgis/archives.sha256"


def pack(built: Path, folder: Path) -> None:
    named = folder.glob(f"terracast-{project_version()}-*")
    archives = sorted(path for path in named if path.suffix in (".xz", ".zip"))
    lines = [f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in archives]
    with (
        zipfile.ZipFile(built) as source,
        zipfile.ZipFile(folder / "terracast_qgis.zip", "w") as target,
    ):
        for entry in source.infolist():
            content = "".join(lines) if entry.filename == DIGESTS else source.read(entry)
            target.writestr(entry, content)
    print("The plugin can install:", ", ".join(path.name for path in archives) or "no archive")


if __name__ == "__main__":
    pack(Path(sys.argv[1]), Path(sys.argv[2]))
