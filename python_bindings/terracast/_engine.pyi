from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

class InputError(ValueError): ...
class Cancelled(Exception): ...

class Input:
    @staticmethod
    def file(
        path: str, crs: str, nodata: Sequence[tuple[float, float]], use_nodata_tag: bool, /
    ) -> Input: ...
    @staticmethod
    def array(
        values: NDArray[np.float32] | NDArray[np.float64],
        transform: Sequence[float],
        crs: str,
        nodata: float | None,
        unit: str,
        description: str,
        /,
    ) -> Input: ...

class Output:
    @staticmethod
    def in_memory() -> Output: ...

def version() -> str: ...
def catalogue() -> str: ...
def devices() -> str: ...
def run(
    name: str,
    arguments: Mapping[str, str | Input | Output],
    progress: Callable[[float], bool],
    warn: Callable[[str], object],
    /,
) -> tuple[str, dict[str, tuple[Any, ...]], dict[str, dict[str, list[Any]]], dict[str, str]]: ...
