"""Builds the manual's C++ program with find_package."""

import re
import subprocess
from pathlib import Path

USAGE = (Path(__file__).parents[2] / "docs" / "usage.md").read_text()


def build_in(folder, within=(), **options):
    """`within` is the start of a command that runs the rest in some environment."""
    for name, language in [("main.cpp", "cpp"), ("CMakeLists.txt", "cmake")]:
        (folder / name).write_text(re.search(f"```{language}\n(.*?)```", USAGE, re.DOTALL)[1])
    for words in (["-B", "build", "-G", "Ninja"], ["--build", "build"]):
        subprocess.run([*within, "cmake", *words], cwd=folder, check=True, **options)
    return folder / "build" / "seen"
