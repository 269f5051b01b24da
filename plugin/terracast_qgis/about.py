"""The plugin's own files."""

from __future__ import annotations

import configparser
from pathlib import Path

FOLDER = Path(__file__).parent
ICON = str(FOLDER / "terracast.svg")


def _metadata(key: str) -> str:
    metadata = configparser.ConfigParser(interpolation=None)
    metadata.read(FOLDER / "metadata.txt", encoding="utf-8")
    return metadata["general"][key]


def plugin_version() -> str:
    return _metadata("version")


def releases_address() -> str:
    """Where the engine's archives are published."""
    return _metadata("releases").rstrip("/")


def archive_digests() -> dict[str, str]:
    """The SHA-256 of each archive that was released with this plugin, by the archive's name."""
    lines = (FOLDER / "archives.sha256").read_text(encoding="utf-8").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}
