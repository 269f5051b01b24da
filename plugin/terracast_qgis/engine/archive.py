"""Installs the engine from the archive that was released with this plugin."""

from __future__ import annotations

import hashlib
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

from ..about import archive_digests, plugin_version
from .errors import InputError

PROGRAM = "terracast.exe" if sys.platform == "win32" else "terracast"


def folder_name() -> str:
    """That of the one folder in this machine's archive."""
    platform = sysconfig.get_platform().replace("win-amd64", "windows-x86_64")
    return f"terracast-{plugin_version()}-{platform}"


def archive_name() -> str:
    return folder_name() + (".zip" if sys.platform == "win32" else ".tar.xz")


def program_in(home: Path) -> Path:
    return home / folder_name() / "bin" / PROGRAM


def expected_digest() -> str:
    if digest := archive_digests().get(archive_name()):
        return digest
    raise InputError(
        f"This plugin was packed with no archive for this machine ({archive_name()}). "
        "Build the engine, and choose its program."
    )


def install(archive: Path, home: Path) -> Path:
    """Replaces the engines in `home`, and gives the program. A failure leaves them as they were."""
    expected = expected_digest()
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as scratch:
        # The copy is what is checked, so the file cannot change before it is unpacked.
        copy = Path(shutil.copyfile(archive, Path(scratch, archive_name())))
        if hashlib.sha256(copy.read_bytes()).hexdigest() != expected:
            raise InputError(
                f"That is not the {archive_name()} that was released with this plugin: its SHA-256 "
                "differs. It may be for another version or system, or be cut off. Nothing was "
                "installed."
            )
        shutil.unpack_archive(copy, scratch)
        target = home / folder_name()
        if target.exists():
            target.rename(Path(scratch, "replaced"))
        Path(scratch, folder_name()).rename(target)
    for older in set(home.glob("terracast-*")) - {target}:
        shutil.rmtree(older, ignore_errors=True)  # Another QGIS may still be running it.
    return program_in(home)
