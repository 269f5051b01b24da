"""Runs inside the QGIS desktop: each tool's batch dialog, with the rows that it is given."""

from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog
from qgis.core import QgsApplication
from qgis.utils import iface

from desktop import JOB, photograph, run, wait

ERRORS = []


class Dialog(BatchAlgorithmDialog):
    def loadHtmlResults(self, results, num):
        """QGIS 3.44's own raises a TypeError, for any algorithm's page."""

    def createSummaryTable(self, results, failures):
        ERRORS.extend(failure["errors"] for failure in failures)
        super().createSummaryTable(results, failures)


def drive():
    for tool, rows in JOB["rows"].items():
        algorithm = QgsApplication.processingRegistry().createAlgorithmById(f"terracast:{tool}")
        dialog = Dialog(algorithm, iface.mainWindow())
        dialog.setGeometry(100, 100, 1400, 600)
        dialog.show()
        panel = dialog.mainWidget()
        panel.addRow(len(rows) - panel.batchRowCount())
        context = dialog.processingContext()
        for index, row in enumerate(rows):
            for name, value in row.items():
                definition = algorithm.parameterDefinition(name)
                column = panel.parameter_to_column[name]
                if definition.isDestination():
                    panel.tblParameters.cellWidget(index + 1, column).setValue(value)
                else:
                    panel.wrappers[index][column].setParameterValue(value, context)
        if tool == "viewshed":
            photograph("table.png")
        dialog.runButton().click()
        while not dialog.runButton().isEnabled():
            wait(50)
        dialog.close()
    return {"errors": ERRORS}


run(drive)
