"""Runs clang-tidy on every C++ and CUDA source of a build: clang_tidy.py BUILD_FOLDER [NAME...]

clang cannot read nvcc's command lines, so each source is given the flags that matter afresh. A
source that was clean is skipped while it, its headers, its flags and the checks stay the same.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "terracast", "clang-tidy")
INCLUDE = re.compile(r'^#include "(.+)"', re.MULTILINE)


def flags_for(entry: dict[str, str]) -> list[str]:
    words = shlex.split(entry["command"])
    # One instruction set is enough, and saves three quarters of the time on the CPU kernels.
    flags = ["-std=c++20", f"-I{ROOT}", "-DHWY_COMPILE_ONLY_STATIC"]
    flags += [word for word in words if word.startswith("-D")]
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word == "-isystem":
            flags += [word, following]
        elif word.startswith("-I") and word != f"-I{ROOT}":
            flags += ["-isystem", word[2:]]

    prefix = Path(sys.prefix)
    machine = os.environ["CONDA_TOOLCHAIN_HOST"]
    flags += [
        f"--target={machine}",
        f"--gcc-toolchain={prefix}",
        f"--sysroot={prefix / machine}/sysroot",
    ]
    if entry["file"].endswith(".cu"):
        toolkit = prefix / "targets" / "x86_64-linux"
        flags += ["-xcuda", "--cuda-host-only", "-nocudalib", f"--cuda-path={toolkit}"]
        flags += ["-Wno-unknown-cuda-version", "-isystem", str(toolkit / "include")]
        flags += ["-isystem", str(Path(entry["directory"]) / "tidy")]
    return flags


def add_with_headers(file: Path, build: Path, found: set[Path]) -> None:
    if file in found or not file.exists():
        return
    found.add(file)
    for name in INCLUDE.findall(file.read_text()):
        for folder in (ROOT, build / "generated", build / "include"):
            add_with_headers(folder / name, build, found)


@functools.cache
def tools_and_checks() -> str:
    """The packages' names hold their versions, and so stand for clang-tidy and other headers."""
    packages = sorted(path.name for path in Path(sys.prefix, "conda-meta").glob("*.json"))
    return str(packages) + (ROOT / ".clang-tidy").read_text()


def digest_of(entry: dict[str, str], build: Path) -> str:
    files: set[Path] = set()
    add_with_headers(Path(entry["file"]), build, files)
    if "<terracast/" in Path(entry["file"]).read_text():
        add_with_headers(ROOT / "engine" / "terracast.hpp", build, files)
    texts = [tools_and_checks(), entry["file"], *flags_for(entry)]
    texts += [file.read_text() for file in sorted(files)]
    # Without the checkout's own path, so that other clones share the cache.
    return hashlib.sha256("\0".join(texts).replace(str(ROOT), "").encode()).hexdigest()


def passes(entry: dict[str, str], build: Path) -> bool:
    was_clean = CACHE / digest_of(entry, build)
    if was_clean.exists():
        return True
    command = ["clang-tidy", "--quiet", entry["file"], "--", *flags_for(entry)]
    answer = subprocess.run(command, capture_output=True, text=True)
    if answer.returncode == 0:
        was_clean.touch()
    else:
        print(answer.stdout, answer.stderr, flush=True)
    return answer.returncode == 0


def main(build: Path, names: list[str]) -> int:
    commands = json.loads((build / "compile_commands.json").read_text())
    entries = [each for each in commands if not re.search("cmake_pch|/generated/", each["file"])]
    # clang's CUDA mode includes this header of cuRAND's, which the project has no use for.
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy" / "curand_mtgp32_kernel.h").touch()
    CACHE.mkdir(parents=True, exist_ok=True)
    chosen = [each for each in entries if not names or any(name in each["file"] for name in names)]
    chosen.sort(key=lambda each: "/Unity/" not in each["file"])  # The longest go first.
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(functools.partial(passes, build=build.resolve()), chosen))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
