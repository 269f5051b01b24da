"""Keeps QGIS apart from the user's own settings."""

import shutil
from pathlib import Path

PROFILE = Path(__file__).parents[2] / "resources" / "qgis_profile" / "QGIS3.ini"


def variables_for(home):
    """Makes a profile there, with the plugin enabled and the network off."""
    settings = home / "profiles" / "default" / "QGIS"
    settings.mkdir(parents=True)
    shutil.copy(PROFILE, settings)
    return {
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home),
        "QGIS_CUSTOM_CONFIG_PATH": str(home),
        "QT_QPA_PLATFORM": "offscreen",
    }


def variables_without_plugin(home):
    """Makes a profile as it is before the plugin is installed."""
    variables = variables_for(home)
    (home / "profiles/default/python/plugins").mkdir(parents=True)
    settings = next(home.rglob("QGIS3.ini"))
    settings.write_text(settings.read_text().replace("terracast_qgis=true\n", ""))
    return variables
