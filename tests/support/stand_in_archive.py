"""A small archive with the layout of the released one. Its program starts the real engine."""

import hashlib
import shutil
from pathlib import Path

from terracast_qgis.engine import archive


def write_archive(folder):
    """Gives its path and its SHA-256."""
    program = archive.program_in(folder / "unpacked")
    program.parent.mkdir(parents=True)
    program.write_text(f'#!/bin/sh\nexec "{shutil.which("terracast")}" "$@"\n')
    program.chmod(0o755)
    name = folder / archive.folder_name()
    path = Path(shutil.make_archive(name, "xztar", folder / "unpacked", name.name))
    return path, hashlib.sha256(path.read_bytes()).hexdigest()
