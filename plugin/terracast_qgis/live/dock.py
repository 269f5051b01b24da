"""The live viewshed's settings."""

from qgis.core import Qgis
from qgis.gui import QgsDockWidget, QgsDoubleSpinBox, QgsMapLayerComboBox
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLabel, QPushButton, QWidget

from ..engine.catalogue import Parameter
from .parameters import DEM, EYE_HEIGHT, HEIGHT_UNIT, RANGE, TARGET_HEIGHT

UNIT_LABEL = "Height unit"
SETTINGS = [EYE_HEIGHT, TARGET_HEIGHT, RANGE]
FIRST_RANGE = 10_000  # The tool has no limit, which is too slow for a drag.


class Dock(QgsDockWidget):
    settings_changed = pyqtSignal()

    def __init__(self) -> None:
        super().__init__("Live viewshed")
        self.setObjectName("TerracastLiveViewshed")

        self.dem = QgsMapLayerComboBox()
        self.dem.setFilters(Qgis.LayerFilter.RasterLayer)
        self.dem.setExcludedProviders(["wms", "arcgismapserver"])
        self.z_unit = QComboBox()
        self.z_unit.addItem("As the DEM declares", None)
        for unit in HEIGHT_UNIT.choices:
            self.z_unit.addItem(unit, unit)
        self._boxes = {each.key: self._box_for(each) for each in SETTINGS}

        self.keep = QPushButton("Keep", toolTip="Add this viewshed as a temporary layer")
        self.save = QPushButton("Save As…", toolTip="Write it to a file, and add that as a layer")
        buttons = QHBoxLayout()
        buttons.addWidget(self.keep)
        buttons.addWidget(self.save)
        self._status = QLabel(objectName="status", wordWrap=True)
        self._status.setTextFormat(Qt.TextFormat.PlainText)

        self.setWidget(QWidget())
        form = QFormLayout(self.widget())
        form.addRow(DEM.label, self.dem)
        form.addRow(UNIT_LABEL, self.z_unit)
        for each in SETTINGS:
            form.addRow(each.label, self._boxes[each.key])
        form.addRow(buttons)
        form.addRow(self._status)

    def settings(self) -> dict[str, float]:
        return {key: box.value() for key, box in self._boxes.items()}

    def report(self, text: str, *, has_result: bool = False) -> None:
        self._status.setText(text)
        self.keep.setEnabled(has_result)
        self.save.setEnabled(has_result)

    def _box_for(self, parameter: Parameter) -> QgsDoubleSpinBox:
        is_range = parameter is RANGE
        box = QgsDoubleSpinBox()
        box.setObjectName(parameter.key)
        box.setToolTip(parameter.label if is_range else parameter.help)
        box.setSuffix(f" {parameter.unit}")
        box.setDecimals(0 if is_range else 1)
        box.setSingleStep(1000 if is_range else 1)
        box.setRange(1 if is_range else 0, parameter.maximum)
        box.setClearValue(FIRST_RANGE if is_range else parameter.default)
        box.clear()
        box.setKeyboardTracking(False)
        box.valueChanged.connect(self.settings_changed)
        return box
