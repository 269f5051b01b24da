"""The plugin's own files."""

import configparser
from pathlib import Path

FOLDER = Path(__file__).parent
ICON = str(FOLDER / "terracast.svg")


def plugin_version() -> str:
    metadata = configparser.ConfigParser()
    metadata.read(FOLDER / "metadata.txt", encoding="utf-8")
    return metadata["general"]["version"]
