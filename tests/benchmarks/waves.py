"""Elastic waves through level layers, beside Devito."""

from figures import Figure
from harness import ask

BYTES_PER_CELL_STEP = 64
"""Each of the two stages reads five fields and writes its own, and the second reads the peaks."""


def kernel(bench, cols, rows, steps, sources, shots=1):
    words = {"point": "one source", "full": "sources all over", "varied": "every cell its own"}
    name = f"{cols} x {rows}, {steps:,} steps, {words[sources] if shots == 1 else f'{shots} shots'}"
    figure = bench.kernel(
        "waves", name, "waves_bench", cols, rows, steps, shots, sources, bench.device
    )
    if bench.on_gpu and cols > 2048:
        figure.floor_seconds = bench.floor(bytes=BYTES_PER_CELL_STEP * cols * rows * steps)
    return figure


def beside_devito(bench, *size):
    peer = __file__.replace("waves.py", "devito_peer.py")
    # Devito compiles with the system's own compiler, and its own flags.
    plain = ["env", *(f"--unset={name}" for name in ("CC", "CFLAGS", "CPPFLAGS", "LDFLAGS"))]
    seconds = bench.peers and ask(*plain, bench.peers / "python", peer, *size)["seconds"]
    for sources in ("point", "full", "varied"):
        figure = kernel(bench, *size, sources)
        if seconds:
            figure.peer, figure.peer_seconds = "Devito", seconds
        yield figure


def time_files(bench):
    line, section = bench.folder / "line.csv", bench.folder / "section.tif"
    line.write_text('wkt,id\n"LINESTRING(495000 3800000,505000 3800000)",1\n')
    cut = ["--line", line, "--cell-size=5", "--json"]
    ask(*bench.tool("ground-section", bench.terrain(500), *cut, output=section, device="cpu"))
    shot = [
        "--source=5000,9000",
        "--frequency=8",
        "--receivers",
        line,
        "--traces",
        bench.out / "a.sgy",
    ]
    for seconds in (0.5, 2):
        [run] = bench.round_of(bench.tool("elastic-waves", section, *shot, f"--duration={seconds}"))
        yield Figure(
            "waves", f"10 km of terrain, {seconds} s of waves, files", run.seconds, run.megabytes
        )


def figures(bench):
    if bench.on_gpu:
        yield kernel(bench, 593, 404, 2000, "point")
        yield kernel(bench, 593, 404, 2000, "point", shots=64)
        yield kernel(bench, 8192, 8192, 1000, "full")
        yield kernel(bench, 8192, 8192, 1000, "varied")
    else:
        yield from beside_devito(bench, 593, 404, 2000)
        yield from beside_devito(bench, 2048, 2048, 200)
    yield from time_files(bench)
