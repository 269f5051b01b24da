"""Runs jobs through the plugin's client in any Python, and prints what came of each.

drive_client.py PLUGINS_FOLDER ARCHIVE HOME JOBS_FILE
"""

import json
import sys
from pathlib import Path

plugins, archive_file, home, jobs = sys.argv[1:]
sys.path.insert(0, plugins)

from terracast_qgis.engine import archive  # noqa: E402
from terracast_qgis.engine.catalogue import tools  # noqa: E402
from terracast_qgis.engine.client import Engine, Feedback  # noqa: E402
from terracast_qgis.engine.errors import EngineError  # noqa: E402
from terracast_qgis.engine.values import IN_MEMORY  # noqa: E402


def outcome_of(engine, tool, arguments, midway=None, at=0.05, holding=None):
    """`midway` is cancel, kill or close, `at` that share. The file `holding` is open meanwhile."""

    def goes_on(share):
        if share > at and midway in ("kill", "close"):
            getattr(engine.process, midway)()
        return share <= at or midway != "cancel"

    if arguments.get("output") is True:
        arguments["output"] = IN_MEMORY
    try:
        with Path(holding or jobs).open("rb"):
            summary = engine.run(tools()[tool], arguments, Feedback(goes_on))["summary"]
    except EngineError as error:
        return str(error)
    if arguments.get("output") is IN_MEMORY:
        summary["output"] = list(summary["output"].cells)
    return summary


program = archive.install(Path(archive_file), Path(home))
engine, outcomes = Engine(program), []
for job in json.loads(Path(jobs).read_bytes()):
    if not engine.process.is_running():
        engine = Engine(program)
    outcomes.append(outcome_of(engine, **job))
print(json.dumps(outcomes))
