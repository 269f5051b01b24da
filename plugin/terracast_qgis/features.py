"""From a vector layer to a file that the engine reads."""

from qgis.core import (
    Qgis,
    QgsFeatureRequest,
    QgsFeatureSource,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSource,
    QgsProcessingUtils,
    QgsVectorFileWriter,
)


def exported(source: QgsFeatureSource, name: str, context: QgsProcessingContext) -> str:
    """As QGIS has the features now: with unsaved edits, any filter or selection, and its CRS."""
    path: str = QgsProcessingUtils.generateTempFilename(f"{name.lower()}.gpkg", context)
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerOptions = ["FID=terracast_fid"]  # A field named fid may hold anything.
    writer = QgsVectorFileWriter.create(
        path,
        source.fields(),
        source.wkbType(),
        source.sourceCrs(),
        context.transformContext(),
        options,
    )
    if isinstance(source, QgsProcessingFeatureSource):
        source.setInvalidGeometryCheck(Qgis.InvalidGeometryCheck.NoCheck)
    if writer.hasError() or not writer.addFeatures(source.getFeatures(QgsFeatureRequest())):
        raise QgsProcessingException(f"{name} was not read: {writer.errorMessage()}")
    del writer  # Which closes the file.
    return path
