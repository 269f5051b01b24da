"""Runs inside the QGIS desktop: Install from ZIP, and then a tool."""

import sys

import processing
import pyplugin_installer

from desktop import JOB, run


def drive():
    pyplugin_installer.instance().installFromZipFile(JOB["archive"])
    results = processing.run("terracast:viewshed", JOB["parameters"])
    return {"plugin": sys.modules["terracast_qgis"].__file__, "seen": results["SEEN_CELLS"]}


run(drive)
