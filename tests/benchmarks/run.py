"""Runs each workload beside its peer and prints the tables of docs/performance.md.

It needs only the standard library, and the programs terracast, gdal_viewshed and each
family's *_bench.
"""

import argparse
import os
import tempfile
from pathlib import Path

import flow
import observers
import risk
import scaling
import solar
import viewshed
from harness import DATA, ask

CITY = DATA / "dem/gothenburg_dsm_1m.tif"
FAMILIES = {
    "viewshed": viewshed,
    "observers": observers,
    "solar": solar,
    "risk": risk,
    "flow": flow,
    "scaling": scaling,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, help="their folder, if not on the PATH")
    parser.add_argument("--dem", type=Path, default=DATA / "dem/bigtujunga_srtm30m_utm11.tif")
    parser.add_argument("--peers", type=Path, help="the folder of grass and whitebox_tools")
    parser.add_argument("--family", choices=FAMILIES, help="by default, each")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="by default, each that works")
    options = parser.parse_args()
    if options.programs:
        os.environ["PATH"] = f"{options.programs.resolve()}{os.pathsep}{os.environ['PATH']}"
    if not options.dem.exists():
        parser.error(f"{options.dem} is absent. Give any DEM, as in: make bench DEM=dem.tif")

    with tempfile.TemporaryDirectory() as folder:
        for device in ask("terracast", "devices", "--json")[:2]:
            name = device["device"].split(":")[0]
            if device["usable"] and options.device in (None, name):
                print(f"\n{name}: {device['description']}")
                for family in [options.family] if options.family else FAMILIES:
                    FAMILIES[family].time_kernels(name, options.dem, CITY)
                    FAMILIES[family].time_files(name, options.dem, options.peers, Path(folder))


if __name__ == "__main__":
    main()
