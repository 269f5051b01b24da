"""Makes the Windows archive from what `make windows` built: pack_windows.py OUTPUT_FOLDER"""

import re
import shutil
import sys
import tempfile
from pathlib import Path

from bundling import (
    DATA,
    ROOT,
    copy_conda_licences,
    copy_data,
    copy_gcc_licence,
    forget_prefix,
    libraries_of,
    project_version,
    run,
)

COMPILER = ROOT / ".conda-mingw"
FROM_CONDA = ROOT / ".conda-windows"
FROM_SOURCE = ROOT / "build/windows-libraries/installed"
FROM_NVIDIA = ROOT / "build/windows-cudart"
TOOLS = f"{COMPILER}/bin/x86_64-w64-mingw32-"

# Those that Windows 10 has, with its C runtime
WINDOWS = re.compile(
    r"(api-ms-win-.*|advapi32|bcrypt|crypt32|dnsapi|iphlpapi|kernel32|normaliz|ntdll|ole32|oleaut32"
    r"|psapi|secur32|shell32|shlwapi|user32|wldap32|ws2_32)\.dll",
    re.IGNORECASE,
)


def fill(prefix: Path) -> None:
    run("cmake", "--install", ROOT / "build/windows", "--component=program", f"--prefix={prefix}")
    program = prefix / "bin" / "terracast.exe"
    folders = [
        FROM_SOURCE / "bin",
        COMPILER / "x86_64-w64-mingw32/lib",
        FROM_CONDA / "Library/bin",
        FROM_NVIDIA / "nvidia/cuda_runtime/bin",
    ]
    libraries = libraries_of([program], folders, f"{TOOLS}objdump", WINDOWS)
    for name, source in libraries.items():
        copy = Path(shutil.copy(source, prefix / "bin" / name))
        if source.is_relative_to(FROM_SOURCE) or source.is_relative_to(COMPILER):
            run(f"{TOOLS}strip", copy)
            forget_prefix(copy, FROM_SOURCE)
    run(f"{TOOLS}strip", program)

    copy_data(FROM_SOURCE, prefix)
    # libstdc++ looks for time zones here. It has older ones compiled in.
    zones = [FROM_CONDA / "share/zoneinfo" / name for name in ("tzdata.zi", "leapseconds")]
    (prefix / "share/zoneinfo").mkdir()
    for file in zones:
        shutil.copy(file, prefix / "share/zoneinfo")

    for_tests = shutil.ignore_patterns("googletest")
    shutil.copytree(FROM_SOURCE / "licences", prefix / DATA / "licences", ignore=for_tests)
    [of_cudart] = FROM_NVIDIA.glob("*.dist-info/licenses")
    shutil.copytree(of_cudart, prefix / DATA / "licences/cuda-cudart")
    # CUB is compiled into the fatbins. The toolkit's own copy lacks its licence.
    cub = ROOT / ".conda-linux/include/cub/cub.cuh"
    copy_conda_licences([cub], ROOT / ".conda-linux", prefix)
    copy_gcc_licence(COMPILER, prefix)
    for environment in (COMPILER, FROM_CONDA):
        copy_conda_licences([*libraries.values(), *zones], environment, prefix)


if __name__ == "__main__":
    name = f"terracast-{project_version()}-windows-x86_64"
    with tempfile.TemporaryDirectory() as scratch:
        fill(Path(scratch, name))
        shutil.make_archive(str(Path(sys.argv[1], name).resolve()), "zip", scratch, name)
