"""Stores a file of each of our formats, as this release writes it. Run it once for each release.

It holds the sample site and each tool's job; a checkpoint and the results of each; and a QGIS model
that runs them all. The folder in which it was made is written as @HERE@.
"""

import contextlib
import json
import os
import sys
import tarfile
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))

from qgis.core import (
    QgsApplication,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
)

import terracast
import terracast_qgis
from sample_site import TOOLS, job_for, write_site
from split_jobs import JOBS


def job_in(folder, tool):
    Path(folder).mkdir(exist_ok=True)
    job = job_for(tool, Path("site"), Path(folder, tool))
    return {key: str(each) if isinstance(each, Path) else each for key, each in job.items()}


def leave_checkpoint(tool):
    job = job_in("checkpoints", tool) | {"resume": True}

    def has_no_part(share):
        return not any(Path("checkpoints", tool).glob("*.checkpoint/part-[0-9]"))

    with contextlib.suppress(terracast.Cancelled):
        terracast.run(tool, job, progress=has_no_part, warn=print)
    (manifest,) = Path("checkpoints", tool).glob("*.checkpoint/run.json")
    manifest.write_text(manifest.read_text().replace(str(Path.cwd()), "@HERE@"))
    return job


def write_model(jobs):
    application = QgsApplication([], False)
    application.initQgis()
    plugin = terracast_qgis.classFactory(None)
    plugin.initProcessing()
    model = QgsProcessingModelAlgorithm("Every tool")
    for tool, job in jobs.items():
        child = QgsProcessingModelChildAlgorithm(f"terracast:{tool}")
        child.setChildId(tool)
        for key, value in job.items():
            source = QgsProcessingModelChildParameterSource.fromStaticValue(value)
            child.addParameterSources(key.upper(), [source])
        model.addChildAlgorithm(child)
    assert model.toFile("every_tool.model3")
    plugin.unload()
    application.exitQgis()


def main():
    archive = Path(__file__).resolve().with_name(f"release_{terracast.__version__}.tar.xz")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("site").mkdir()
        write_site(Path("site"))
        jobs = {"results": {tool: job_in("results", tool) for tool in TOOLS}}
        for tool, job in jobs["results"].items():
            terracast.run(tool, job, warn=print)
        jobs["checkpoints"] = {tool: leave_checkpoint(tool) for tool in JOBS}
        jobs["model"] = {tool: job_in("model", tool) for tool in TOOLS}
        write_model(jobs["model"])
        Path("jobs.json").write_text(json.dumps(jobs, indent=1))
        # A checkpoint knows its inputs by their times, which a tar keeps and git does not.
        with tarfile.open(archive, "x:xz") as stored:
            stored.add(".")


if __name__ == "__main__":
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    main()
