"""Runs clang-tidy on every C++ and CUDA source of a build: clang_tidy.py BUILD_FOLDER [NAME...]

clang cannot read nvcc's command lines, so each source is given the flags that matter afresh.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parents[1]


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
    machine = subprocess.check_output([os.environ["CXX"], "-dumpmachine"], text=True).strip()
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


def passes(entry: dict[str, str]) -> bool:
    command = ["clang-tidy", "--quiet", entry["file"], "--", *flags_for(entry)]
    answer = subprocess.run(command, capture_output=True, text=True)
    if answer.returncode != 0:
        print(answer.stdout, answer.stderr, flush=True)
    return answer.returncode == 0


def main(build: Path, names: list[str]) -> int:
    entries = json.loads((build / "compile_commands.json").read_text())
    # clang's CUDA mode includes this header of cuRAND's, which the project has no use for.
    (build / "tidy").mkdir(exist_ok=True)
    (build / "tidy" / "curand_mtgp32_kernel.h").touch()
    chosen = [each for each in entries if not names or any(name in each["file"] for name in names)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(passes, chosen))
    print(f"clang-tidy: {results.count(True)} of {len(results)} files are clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]))
