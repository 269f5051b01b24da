"""Makes the Linux archive or the self-contained wheel from the wheel that pip built.

    pack_linux.py archive|wheel PLAIN_WHEEL OUTPUT_FOLDER

It runs in the environment that built that wheel, and takes the libraries from there.
"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

from bundling import (
    copy_conda_licences,
    copy_data,
    copy_gcc_licence,
    forget_prefix,
    libraries_of,
    project_version,
    run,
)

ENVIRONMENT = Path(sys.prefix).resolve()
GLIBC = re.compile(r"(ld-linux-x86-64|lib(c|dl|m|mvec|pthread|resolv|rt|util))\.so\.\d+")
DRIVERS = ["gdal_HDF5.so", "gdal_netCDF.so"]

LAUNCHER = '''"""The command `terracast`: it becomes the program that the package holds."""

import os
import sys


def main() -> None:
    program = os.path.join(os.path.dirname(__file__), "terracast", "bundled", "bin", "terracast")
    os.execv(program, [program, *sys.argv[1:]])
'''


def search_in(binary: Path, folder: str) -> None:
    """An RPATH, unlike a RUNPATH, comes before LD_LIBRARY_PATH."""
    run("patchelf", "--force-rpath", "--set-rpath", f"$ORIGIN/{folder}", binary)


def fill(prefix: Path, wheel: Path) -> None:
    """Makes a prefix from which the program of an unpacked wheel runs anywhere."""
    [data] = wheel.glob("*.data")
    shutil.copytree(data / "data", prefix)
    shutil.move(data / "scripts", prefix / "bin")
    program = prefix / "bin" / "terracast"
    program.chmod(0o755)
    search_in(program, "../lib")

    drivers = {f"gdalplugins/{name}": ENVIRONMENT / "lib/gdalplugins" / name for name in DRIVERS}
    libraries = libraries_of([program, *drivers.values()], [ENVIRONMENT / "lib"], "objdump", GLIBC)
    (prefix / "lib/gdalplugins").mkdir(parents=True)
    for name, source in (libraries | drivers).items():
        copy = Path(shutil.copy(source, prefix / "lib" / name))
        if b".debug_info" in copy.read_bytes():
            run("strip", "--strip-debug", copy)
        forget_prefix(copy, ENVIRONMENT)
        search_in(copy, ".." if name in drivers else ".")
    copy_data(ENVIRONMENT, prefix)
    copy_gcc_licence(ENVIRONMENT, prefix)
    copy_conda_licences((libraries | drivers).values(), ENVIRONMENT, prefix)


def weaken_unique_symbols(binary: Path) -> None:
    """The loader shares GNU's unique symbols among all libraries in a process. Two versions of
    libstdc++ would then number their locales' facets differently, and crash."""
    unique, weak, place_of_binding = 10, 2, 4
    content = bytearray(binary.read_bytes())
    with binary.open("rb") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        first, size = table["sh_offset"], table["sh_size"]
        for place in range(first + place_of_binding, first + size, table["sh_entsize"]):
            if content[place] >> 4 == unique:
                content[place] = weak << 4 | content[place] & 0xF
    binary.write_bytes(content)


def make_private(prefix: Path, module: Path) -> None:
    """Renames the libraries, since the loader would take one of the same name that Python has."""
    names = {path.name: f"terracast-{path.name}" for path in (prefix / "lib").glob("*.so*")}
    replacements = [word for pair in names.items() for word in ("--replace-needed", *pair)]
    for old, new in names.items():
        run("patchelf", "--set-soname", new, (prefix / "lib" / old).rename(prefix / "lib" / new))
    for binary in [module, prefix / "bin/terracast", *(prefix / "lib").rglob("*.so*")]:
        run("patchelf", *replacements, binary)
        weaken_unique_symbols(binary)


def write_archive(wheel: Path, output: Path) -> None:
    name = f"terracast-{project_version()}-linux-x86_64"
    fill(wheel.parent / name, wheel)
    anonymous = ["--owner=0", "--group=0", "--numeric-owner", "--mode=go-w,a+rX", "--sort=name"]
    archive = output / f"{name}.tar.xz"
    run("tar", *anonymous, "-I", "xz -T0", "-cf", archive, "-C", wheel.parent, name)


def write_wheel(wheel: Path, output: Path) -> None:
    prefix = wheel / "terracast" / "bundled"
    fill(prefix, wheel)
    [module] = (wheel / "terracast").glob("_engine*.so")
    search_in(module, "bundled/lib")
    make_private(prefix, module)

    (wheel / "_terracast_command.py").write_text(LAUNCHER)
    [about] = wheel.glob("*.dist-info")
    (about / "entry_points.txt").write_text(
        "[console_scripts]\nterracast = _terracast_command:main\n"
    )
    tags = about / "WHEEL"
    tags.write_text(tags.read_text().replace("-linux_x86_64", "-manylinux_2_28_x86_64"))
    run("wheel", "pack", "--dest-dir", output, wheel)


if __name__ == "__main__":
    kind, plain, folder = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        run("wheel", "unpack", "--dest", scratch, plain)
        [unpacked] = Path(scratch).iterdir()
        {"archive": write_archive, "wheel": write_wheel}[kind](unpacked, Path(folder).resolve())
