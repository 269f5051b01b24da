"""Starts terracast-mpi on this one machine."""

import os
import shutil
import subprocess
from pathlib import Path

from dems import skip_unless_ci


def on_ranks(ranks, *words):
    if not shutil.which("terracast-mpi"):
        skip_unless_ci("terracast-mpi was not built.")
    os.environ |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    placing = ["--oversubscribe", "--bind-to", "none"]
    no_network = ["--mca", "pml", "ob1", "--mca", "btl", "self,sm"]
    return ["mpirun", "-n", str(ranks), *placing, *no_network, "terracast-mpi", *map(str, words)]


def start(command):
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def process_of(rank, launcher):
    tasks = Path(f"/proc/{launcher.pid}/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    mark = f"OMPI_COMM_WORLD_RANK={rank}\0".encode()
    return next(child for child in children if mark in Path(f"/proc/{child}/environ").read_bytes())
