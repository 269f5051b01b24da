"""Every tool with what only QGIS has, against its run from files in a shell."""

import os
import re
import shutil
import time
from pathlib import Path

import numpy as np
import processing
import pytest
from job_runs import Outcome, results_in
from osgeo import gdal
from qgis.core import (
    QgsApplication,
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureRequest,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingOutputLayerDefinition,
    QgsProject,
    QgsRasterLayer,
    QgsRasterRange,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QCoreApplication

from alike import assert_alike
from dems import UTM, write
from sample_site import GRID, LAYERS, ON_A_GRID, RASTERS, TOOLS, X, Y, grid_for, job_for, keys_of

WITH_LAYERS = [tool for tool in TOOLS if LAYERS.keys() & keys_of(tool, "_input")]


@pytest.fixture(autouse=True)
def project(application):
    yield QgsProject.instance()
    QgsProject.instance().clear()


def parameters_of(job):
    return {
        key.upper(): os.fspath(each) if isinstance(each, os.PathLike) else each
        for key, each in job.items()
    }


def results_of(tool, job):
    paths = processing.run(f"terracast:{tool}", parameters_of(job))
    return results_in(tool, {key.lower(): path for key, path in paths.items()})


def added(layer):
    assert layer.isValid()
    return QgsProject.instance().addMapLayer(layer)


def in_memory(path):
    return added(QgsVectorLayer(str(path), path.stem).materialize(QgsFeatureRequest()))


def moved(feature):
    stray, shape = QgsFeature(feature), feature.geometry()
    shape.translate(70, 40)
    stray.setGeometry(shape)
    stray.setAttribute("fid", None)
    return stray


def with_unsaved_edits(path):
    """What is saved lies elsewhere, and the last feature is not saved at all."""
    layer = in_memory(path)
    features = list(layer.getFeatures())
    layer.dataProvider().changeGeometryValues(
        {each.id(): moved(each).geometry() for each in features}
    )
    layer.dataProvider().deleteFeatures([features[-1].id()])
    layer.startEditing()
    for feature in features[:-1]:
        layer.changeGeometry(feature.id(), feature.geometry())
    layer.addFeature(features[-1])
    return layer


def selected(path):
    layer = in_memory(path)
    wanted = layer.allFeatureIds()
    layer.dataProvider().addFeatures([moved(feature) for feature in layer.getFeatures()])
    layer.selectByIds(wanted)
    return QgsProcessingFeatureSourceDefinition(layer.id(), True)


def with_its_crs_put_right(path):
    wrong = path.with_name(f"wrong_{path.name}")
    gdal.VectorTranslate(wrong, path, dstSRS="EPSG:3857", reproject=False).Close()
    layer = added(QgsVectorLayer(str(wrong), path.stem))
    layer.setCrs(QgsCoordinateReferenceSystem(UTM))
    return layer.id()


@pytest.mark.parametrize("form", [in_memory, with_unsaved_edits, selected, with_its_crs_put_right])
@pytest.mark.parametrize("tool", WITH_LAYERS)
def test_vector_layers(tool, form, job, plain, tmp_path):
    for key in LAYERS.keys() & keys_of(tool, "_input"):
        job[key] = form(tmp_path / shutil.copy(job[key], tmp_path))
    assert_alike(results_of(tool, job), plain(tool).results)


@pytest.mark.parametrize(
    "tool", [tool for tool in TOOLS if keys_of(tool, "table_input", "tables_input")]
)
def test_tables_in_memory(tool, job, plain):
    job |= {key: in_memory(job[key]) for key in keys_of(tool, "table_input")}
    job |= {key: [in_memory(job[key])] for key in keys_of(tool, "tables_input")}
    assert_alike(results_of(tool, job), plain(tool).results)


def with_overrides(cells, path):
    write(path, np.nan_to_num(cells, nan=5000), crs="EPSG:3857", transform=GRID)
    layer = added(QgsRasterLayer(str(path), path.stem))
    layer.setCrs(QgsCoordinateReferenceSystem(UTM))
    layer.dataProvider().setUserNoDataValue(1, [QgsRasterRange(5000, 5000)])
    return layer


def calculated(cells, path):
    write(path, 2 * cells, transform=GRID, nodata=np.nan)
    uri = f"?crs={UTM}&extent={X},{Y - 600},{X + 800},{Y}&width=80&height=60"
    uri += f'&formula="twice@1" / 2&twice:uri={path}&twice:provider=gdal'
    return added(QgsRasterLayer(uri, path.stem, "virtualraster"))


@pytest.mark.parametrize("form", [with_overrides, calculated])
@pytest.mark.parametrize("tool", TOOLS)
def test_raster_layers_and_temporary_outputs(tool, form, job, plain, tmp_path):
    keys = job.keys() & RASTERS.keys() - set(keys_of(tool, "layer_input"))
    grids = {key: RASTERS[key] for key in keys}
    grids |= {"input": grid_for(tool)} if tool in ON_A_GRID else {}
    job |= {key: form(cells, tmp_path / f"{key}.tif") for key, cells in grids.items()}
    job |= dict.fromkeys(
        keys_of(tool, "raster_output", "plot_output", "page_output", "model_output"),
        "TEMPORARY_OUTPUT",
    )
    # QGIS calculates in single precision.
    assert_alike(results_of(tool, job), plain(tool).results, exactly=form is with_overrides)


@pytest.mark.parametrize("tool", TOOLS)
def test_all_outputs_may_be_temporary(tool, job, plain):
    results = results_of(tool, job | dict.fromkeys(keys_of(tool, "_output"), "TEMPORARY_OUTPUT"))
    for name, theirs in plain(tool).results.items():
        if not name.endswith(".shape") and not isinstance(theirs, list):
            np.testing.assert_allclose(results[name], theirs, rtol=1e-6)  # A CSV file's digits.


def algorithm_of(tool):
    return QgsApplication.processingRegistry().algorithmById(f"terracast:{tool}")


@pytest.mark.parametrize("tool", TOOLS)
def test_number_fields_keep_their_defaults_and_limits(tool):
    for key in keys_of(tool, "number", "distance"):
        field = algorithm_of(tool).parameterDefinition(key.upper())
        decimals = field.metadata()["widget_wrapper"]["decimals"]
        for number in (field.defaultValue() or 0, field.minimum(), field.maximum()):
            assert round(number, decimals) == number, key


@pytest.mark.parametrize("tool", TOOLS)
def test_the_help_has_an_example_and_units_and_ends_with_the_outputs(tool):
    names = re.findall("<b>(.*?)</b>", algorithm_of(tool).shortHelpString())
    usual = [each for each in TOOLS[tool].parameters.values() if not each.advanced]
    ordered = [each for last in (False, True) for each in usual if each.is_output == last]
    assert names == [
        "Example",
        *(f"{each.label} ({each.unit})".removesuffix(" ()") for each in ordered),
    ]


def test_the_dialog_asks_for_the_main_output_and_its_companion():
    for tool in TOOLS:
        outputs = algorithm_of(tool).destinationParameterDefinitions()
        asked = {each.name().lower() for each in outputs if each.createByDefault()}
        declared = TOOLS[tool].parameters.values()
        wanted = {
            each.key for each in declared if each.is_output and (each.required or each.suggested)
        }
        assert asked == {"output", *wanted}


def loading(job, project):
    keys = job.keys() & {"output", "peak_thickness", "footprint"}
    return parameters_of(job) | {
        key.upper(): QgsProcessingOutputLayerDefinition(str(job[key]), project) for key in keys
    }


@pytest.mark.parametrize("tool", ["flow"])
def test_shapes_lie_on_the_main_result_and_that_on_the_others(tool, job, project):
    context = QgsProcessingContext()
    algorithm_of(tool).run(loading(job, project), context, QgsProcessingFeedback())
    layers = context.layersToLoadOnCompletion()
    stack = sorted(layers, key=lambda path: layers[path].layerSortKey)
    assert stack == [str(job[key]) for key in ("peak_thickness", "output", "footprint")]


@pytest.mark.parametrize("tool", ["flow"])
def test_a_failed_run_loads_no_older_result(tool, job, project):
    results_of(tool, job)
    context, parameters = QgsProcessingContext(), loading(job | {"steps": -1}, project)
    _, succeeded = algorithm_of(tool).run(parameters, context, QgsProcessingFeedback())
    assert not succeeded
    assert context.layersToLoadOnCompletion() == {}


@pytest.mark.parametrize("tool", TOOLS)
def test_the_log_gives_the_figures_by_their_labels(tool, job):
    feedback = QgsProcessingFeedback()
    results = processing.run(f"terracast:{tool}", parameters_of(job), feedback=feedback)
    for figure in TOOLS[tool].figures:
        if results.get(figure.key.upper()) is not None:
            assert f"{figure.label}: " in feedback.textLog()


@pytest.mark.parametrize("tool", TOOLS)
def test_a_cancel_leaves_nothing(tool, job, out):
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda percent: percent < 80 or feedback.cancel())
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        processing.run(f"terracast:{tool}", parameters_of(job), feedback=feedback)
    assert list(out.iterdir()) == []


@pytest.mark.parametrize(
    ("first", "second", "key"),
    [("sky_view", "irradiation", "sky_view"), ("individual_risk", "risk_contours", "input")],
)
def test_a_saved_model_chains_two_tools(first, second, key, site, plain, tmp_path):
    source = QgsProcessingModelChildParameterSource
    model = QgsProcessingModelAlgorithm("chain")
    jobs = {tool: job_for(tool, site, tmp_path / tool) for tool in (first, second)}
    for tool, job in jobs.items():
        child = QgsProcessingModelChildAlgorithm(f"terracast:{tool}")
        child.setChildId(tool)
        for name, value in parameters_of(job).items():
            if tool == second or name.lower() not in keys_of(tool, "_output"):
                child.addParameterSources(name, [source.fromStaticValue(value)])
        if tool == second:
            child.addParameterSources(key.upper(), [source.fromChildOutput(first, "OUTPUT")])
        model.addChildAlgorithm(child)
    assert model.toFile(str(tmp_path / "chain.model3"))
    saved = QgsProcessingModelAlgorithm()
    assert saved.fromFile(str(tmp_path / "chain.model3"))
    processing.run(saved, {})

    by_hand = job_for(second, site, tmp_path / "by_hand") | {key: plain(first).job["output"]}
    assert_alike(results_in(second, jobs[second]), Outcome(second, by_hand).results)


def test_all_tools_at_once_as_background_tasks(site, plain, tmp_path):
    jobs = {tool: job_for(tool, site, tmp_path / tool) for tool in TOOLS}
    held, tasks, endings = [], [], []
    QgsApplication.taskManager().threadPool().setMaxThreadCount(6)
    for tool, job in jobs.items():
        held += [QgsProcessingContext(), QgsProcessingFeedback()]
        task = QgsProcessingAlgRunnerTask(algorithm_of(tool), parameters_of(job), *held[-2:])
        task.executed.connect(lambda succeeded, results: endings.append(succeeded))
        tasks.append(task)
    # All together, since QGIS 3.44 may never start a task that is added just as another ends.
    for task in tasks:
        QgsApplication.taskManager().addTask(task)
    while len(endings) < len(jobs):
        QCoreApplication.processEvents()
        time.sleep(0.005)
    assert all(endings)
    for tool, job in jobs.items():
        assert_alike(results_in(tool, job), plain(tool).results)


def test_two_hundred_runs_stay_right_and_leave_no_file_open(site, plain, tmp_path):
    open_files = []
    for _ in range(200 // len(TOOLS) + 1):
        for tool in TOOLS:
            assert_alike(
                results_of(tool, job_for(tool, site, tmp_path / tool)), plain(tool).results
            )
        open_files.append(
            sum(str(tmp_path) in str(each.resolve()) for each in Path("/proc/self/fd").iterdir())
        )
    assert open_files[-1] == open_files[0]
