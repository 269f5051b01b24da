"""Gathers a program's shared libraries, their data and their licences into one prefix."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).parents[1]
DATA = Path("share", "terracast")


def project_version() -> str:
    text = (ROOT / "CMakeLists.txt").read_text()
    return str(re.findall(r"project\(Terracast VERSION ([0-9.]+)", text)[0])


def run(*words: str | Path) -> str:
    return subprocess.check_output(words, text=True)


def needed_by(binary: Path, objdump: str) -> list[str]:
    """The names of the libraries that an ELF or PE file links."""
    return re.findall(r"^\s*(?:NEEDED|DLL Name:)\s+(\S+)$", run(objdump, "-p", binary), re.M)


def libraries_of(
    binaries: Iterable[Path], folders: Sequence[Path], objdump: str, of_the_system: re.Pattern[str]
) -> dict[str, Path]:
    """All that the binaries link, directly or not, by the names under which they look for them."""
    # Windows ignores case, so a DLL's name may be spelled in any.
    known = {path.name.lower(): path for folder in folders[::-1] for path in folder.iterdir()}
    found: dict[str, Path] = {}
    waiting = list(binaries)
    while waiting:
        binary = waiting.pop()
        for name in needed_by(binary, objdump):
            if of_the_system.fullmatch(name):
                continue
            if name.lower() not in known:
                raise SystemExit(f"{binary} needs {name}, which is in none of {folders}.")
            if (library := known[name.lower()]).name not in found:
                found[library.name] = library.resolve()
                waiting.append(library)
    return found


def forget_prefix(library: Path, prefix: Path) -> None:
    """OpenSSL, GDAL and HDF5 load settings and plugins from where they were first installed, and on
    another machine anyone may own that folder. It is replaced by one that no system can have."""
    old = bytes(prefix)
    library.write_bytes(library.read_bytes().replace(old, b"/dev/null/".ljust(len(old), b"<")))


def copy_data(source: Path, prefix: Path) -> None:
    """PROJ's and GDAL's, to where engine/io/data_folders.cpp looks for them."""
    for library in ("proj", "gdal"):
        shutil.copytree(source / "share" / library, prefix / DATA / library)
    shutil.copy(ROOT / "LICENSE", prefix)


def copy_gcc_licence(environment: Path, prefix: Path) -> None:
    """For libstdc++ and libgcc, whose conda packages lack it."""
    target = shutil.copytree(environment / "share/licenses/gcc", prefix / DATA / "licences/gcc")
    shutil.copy("/usr/share/common-licenses/GPL-3", target)


def copy_conda_licences(files: Iterable[Path], environment: Path, prefix: Path) -> None:
    """Those of the environment's packages that the files came from, each with its origin."""
    wanted = set(files)
    for record in (environment / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text())
        if wanted.isdisjoint(environment / file for file in package["files"]):
            continue
        info = Path(package["extracted_package_dir"], "info")
        target = prefix / DATA / "licences" / package["name"]
        target.mkdir(parents=True, exist_ok=True)
        if (info / "licenses").is_dir():
            shutil.copytree(info / "licenses", target, dirs_exist_ok=True)
        about = json.loads((info / "about.json").read_text())
        (target / "ORIGIN.txt").write_text(
            f"{package['name']} {package['version']}, conda-forge's build {package['build']}\n"
            f"Licence: {package['license']}\n"
            f"Source: {about.get('dev_url') or about.get('home')}\n"
        )
