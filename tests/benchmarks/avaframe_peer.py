"""Runs Wolfsgrube with one of AvaFrame's programs, with the Python of the peers:

    avaframe_peer.py com1DFA|MoT-Voellmy PROJECT

PROJECT/Inputs has dem.asc, and REL has the release. It prints the seconds of the simulation from
file to file, without AvaFrame's start and its plots, and the path of the peak thickness.
"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from avaframe.com1DFA import com1DFA
from avaframe.com9MoTVoellmy import com9MoTVoellmy
from avaframe.in3Utils import cfgUtils, initializeProject

answer, sys.stdout = sys.stdout, sys.stderr  # com1DFA prints its progress.
program, project = sys.argv[1], Path(sys.argv[2]).resolve()
general = cfgUtils.getGeneralConfig()
general["MAIN"].update(avalancheDir=str(project), nCPU="1")
general["FLAGS"].update(savePlot="False", createReport="False")
initializeProject.cleanSingleAvaDir(project, deleteOutput=True)
module = com1DFA if program == "com1DFA" else com9MoTVoellmy
settings = cfgUtils.getDefaultModuleConfig(module, toPrint=False)
settings["GENERAL"].update(simTypeList="null", relThFromFile="False", relTh="1.5")

if program == "com1DFA":
    settings["GENERAL"].update(
        frictModel="Voellmy", muvoellmy="0.2", xsivoellmy="2000", dam="False"
    )
    simulations = com1DFA.com1DFAPreprocess(general, settings)
    start = time.perf_counter()
    com1DFA.com1DFACoreTask(
        simulations[0], simulations[2], project, simulations[1], *simulations[0]
    )
    peaks = "Outputs/com1DFA/peakFiles/*_pft.asc"
else:
    settings["Physical_parameters"].update(
        {
            "Dry-friction coefficient (-)": "0.2",
            "Turbulent drag coefficient (-)": str(9.81 / 2000),
            "Effective drag height (m)": "0.0",
            "Centrifugal effects": "yes",
        }
    )
    # Like ours, it writes no time series, and stops at 2% of the peak momentum.
    settings["Numerical parameters"].update(
        {
            "Simulation time (s)": "600",
            "Output interval (s)": "600",
            "Minimum momentum fraction (%)": "2",
        }
    )
    simulations, _, files, _ = com1DFA.com1DFAPreprocess(general, settings, module=module)
    module.mT.rewriteDEMtoZeroValues(files["demFile"])
    [control] = module.com9MoTVoellmyPreprocess(simulations, files, general)
    for work in (project / "Work/com9MoTVoellmy").iterdir():
        for series in ("h", "s"):
            (work / series).mkdir(exist_ok=True)
    solver = shutil.copy(Path(module.__file__).with_name("MoT-Voellmy_linux.exe"), project)
    Path(solver).chmod(0o755)
    start = time.perf_counter()
    subprocess.run([solver, control], stdout=subprocess.DEVNULL, check=False)
    peaks = "Work/com9MoTVoellmy/*/*h_max.asc"

seconds = time.perf_counter() - start
[path] = project.glob(peaks)
print(json.dumps({"seconds": seconds, "peaks": str(path)}), file=answer)
