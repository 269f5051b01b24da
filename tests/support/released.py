"""For the tests of what `make packages` leaves in dist/."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
from job_runs import command_for, results_in

from sample_site import job_for

ROOT = Path(__file__).parents[2]
FOLDER_NAME = "Höhen 高さ & données"

# Words from the licence of each library
COMPILED_IN = {
    "CLI11": "University of Cincinnati",
    "nlohmann/json": "Niels Lohmann",
    "toml++": "Mark Gillard",
    "nanobind": "Wenzel Jakob",
    "robin_map": "Thibaut Goetghebuer-Planchon",
    "CUB": "Duane Merrill",
    "the CUDA runtime": "CUDA Toolkit End User License Agreement",
}
BUNDLED = {
    "GDAL": "Frank Warmerdam",
    "PROJ": "Gerald Evenden",
    "GEOS": "GNU LESSER GENERAL PUBLIC LICENSE",
    "GeographicLib": "Charles Karney",
    "HDF5": "The HDF Group",
    "libstdc++": "GCC RUNTIME LIBRARY EXCEPTION",
}


def only(pattern):
    (path,) = (ROOT / "dist").glob(pattern)
    return path


def unpacked(pattern, folder):
    """Gives the archive's one folder, in a place whose name has spaces and accents."""
    shutil.unpack_archive(only(pattern), folder / FOLDER_NAME)
    (prefix,) = (folder / FOLDER_NAME).iterdir()
    return prefix


def assert_has_licences(prefix, licences):
    files = [path for path in (prefix / "share/terracast/licences").rglob("*") if path.is_file()]
    texts = "".join(file.read_text(errors="replace") for file in files)
    assert [name for name, words in licences.items() if words not in texts] == []


def accented_job(tool, site, folder):
    """A job on a copy of the site, in a folder whose name has spaces and accents."""
    own = shutil.copytree(site, folder / FOLDER_NAME, dirs_exist_ok=True)
    return job_for(tool, own, own / f"résultat de {tool}")


def run_program(program, tool, job, **options):
    """`program` is the words that stand for `terracast`."""
    command = [*program, *command_for(tool, job)[1:]]
    answer = subprocess.run(command, capture_output=True, input="", encoding="utf-8", **options)
    assert answer.returncode == 0, answer.stderr
    return json.loads(answer.stdout)


def assert_as_here(tool, job, outcome):
    """Other versions of PROJ and of the maths library round the last bits differently."""
    results = results_in(tool, job)
    assert results.keys() == outcome.results.keys()
    for name, expected in outcome.results.items():
        if isinstance(expected, list):
            assert results[name] == expected, name
        else:
            least = 1e-6 * np.abs(expected[np.isfinite(expected)]).max(initial=0)
            np.testing.assert_allclose(results[name], expected, rtol=1e-6, atol=least, err_msg=name)


def in_root(root, *shared):
    """The words that run a command in another system's tree, where `shared` folders are as here."""
    script = """
        root=$1; shift
        while [ "$1" != -- ]; do
            mkdir -p "$root$1" && mount --rbind "$1" "$root$1" && shift || exit
        done
        shift; exec chroot "$root" "$@"
    """
    return ["unshare", "--mount", "sh", "-c", script, "sh", root, "/proc", "/dev", *shared, "--"]
