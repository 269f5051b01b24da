"""Checks that the product's C++ compiles for Windows: mingw_syntax.py BUILD_FOLDER

It takes the sources and the libraries' headers of a Linux build, so nothing need be built first.
"""

import functools
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
MINGW = ROOT / ".conda-mingw"
TARGET = "x86_64-w64-mingw32"
PRODUCT = ("terracast_kernels.dir", "terracast_engine.dir", "terracast_cli.dir", "terracast.dir")
WINDOWS_ONLY = ROOT / "engine/system/windows.cpp"


def passes(command: list[str | Path]) -> bool:
    answer = subprocess.run(command, capture_output=True, text=True)
    if answer.returncode != 0:
        print(answer.stdout, answer.stderr, flush=True)
    return answer.returncode == 0


def flags_for(build: Path, command: str) -> list[str]:
    flags = ["-std=c++20", f"-I{ROOT}", "-DNOMINMAX", "-DWIN32_LEAN_AND_MEAN"]
    flags += ["-DHWY_COMPILE_ONLY_STATIC"]
    flags += [word for word in shlex.split(command) if word.startswith("-D")]
    # After MinGW's own, some of which have the names of Linux's.
    prefix = Path(sys.prefix)
    folders = [build / "generated", prefix / "include", prefix / "targets/x86_64-linux/include"]
    return [*flags, *(f"-idirafter{folder}" for folder in folders)]


def main(build: Path) -> int:
    entries = json.loads((build / "compile_commands.json").read_text())
    flags = functools.partial(flags_for, build)
    compiler: list[str | Path] = [
        MINGW / "bin" / f"{TARGET}-g++",
        "-fsyntax-only",
        "-Wall",
        "-Werror",
    ]
    commands = [
        [*compiler, *flags(each["command"]), each["file"]]
        for each in entries
        if each["file"].endswith((".cpp", ".cxx"))
        and not each["file"].endswith("_fatbin.cpp")
        and any(target in each["output"] for target in PRODUCT)
        and "system/posix.cpp" not in Path(each["file"]).read_text()
    ]
    commands.append([*compiler, *flags(""), WINDOWS_ONLY])

    # clang_tidy.py sees only what a Linux build compiles.
    [library] = MINGW.glob(f"lib/gcc/{TARGET}/*/include/c++")
    folders = [library, library / TARGET, MINGW / TARGET / "sysroot/usr/include"]
    for_clang = [f"--target={TARGET}", *(f"-isystem{folder}" for folder in folders)]
    commands.append(["clang-tidy", "--quiet", WINDOWS_ONLY, "--", *flags(""), *for_clang])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, commands))
    print(f"MinGW: {results.count(True)} of {len(results)} checks pass")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))
