"""Loads the engine on the libraries that the wheel brings, where it has them."""

import ctypes
import importlib
import os
import sys
from pathlib import Path

PREFIX = Path(__file__).with_name("bundled")


def load_engine() -> None:
    # Its calls must reach its own GDAL, even in a process that has another, such as QGIS.
    usual = sys.getdlopenflags()
    sys.setdlopenflags(usual | os.RTLD_DEEPBIND)
    try:
        engine = importlib.import_module("._engine", __package__)
    finally:
        sys.setdlopenflags(usual)
    for driver in PREFIX.glob("lib/gdalplugins/*.so"):
        ctypes.CDLL(str(driver), usual | os.RTLD_DEEPBIND)
    engine.use_bundled_data(str(PREFIX))


if PREFIX.is_dir():
    load_engine()
