import pytest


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
