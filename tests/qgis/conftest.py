import os
import shutil
from pathlib import Path

import pytest

PROFILE = Path(__file__).parents[2] / "resources" / "qgis_profile" / "QGIS3.ini"


@pytest.fixture(scope="session")
def qgis_environment(tmp_path_factory):
    """A home and a profile of its own, with the plugin enabled and the network off."""
    home = tmp_path_factory.mktemp("qgis")
    settings = home / "profiles" / "default" / "QGIS"
    settings.mkdir(parents=True)
    shutil.copy(PROFILE, settings)
    return os.environ | {
        "HOME": str(home),
        "XDG_RUNTIME_DIR": str(home),
        "QGIS_CUSTOM_CONFIG_PATH": str(home),
        "QT_QPA_PLATFORM": "offscreen",
    }


@pytest.fixture(scope="session")
def application(qgis_environment):
    """QGIS inside the tests' own process, since each start takes seconds."""
    with pytest.MonkeyPatch.context() as patch:
        for key, value in qgis_environment.items():
            patch.setenv(key, value)
        from qgis.core import QgsApplication

        import terracast_qgis

        application = QgsApplication([], False)
        application.initQgis()
    plugin = terracast_qgis.classFactory(None)
    plugin.initProcessing()
    yield application
    plugin.unload()
    application.exitQgis()
