"""Times Devito's elastic example for waves.py, in the peers' environment, and prints JSON.

    python devito_peer.py COLS ROWS STEPS

The sizes include its 20 border cells on each side. Compiling is not counted.
"""

import json
import os
import sys

os.environ |= {"DEVITO_LANGUAGE": "openmp", "DEVITO_LOGGING": "ERROR"}

from examples.seismic import demo_model, setup_geometry
from examples.seismic.elastic import ElasticWaveSolver

cols, rows, steps = map(int, sys.argv[1:])
shape = (cols - 40, rows - 40)
model = demo_model("layers-elastic", shape=shape, spacing=(10.0, 10.0), nbl=20, space_order=4)
geometry = setup_geometry(model, steps * model.critical_dt)
solver = ElasticWaveSolver(model, geometry, space_order=4)
times = sorted(sum(part.time for part in solver.forward()[-1].values()) for _ in range(3))
print(json.dumps({"seconds": times[1]}))
