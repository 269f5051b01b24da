from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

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
        values: NDArray[Any],
        transform: Sequence[float] | None,
        crs: str,
        nodata: float | None,
        unit: str,
        descriptions: Sequence[str],
        times: Sequence[tuple[float, float | None]],
        /,
    ) -> Input: ...

class Numbers:
    @staticmethod
    def of(values: NDArray[np.float64], crs: str, /) -> Numbers: ...

class Output:
    @staticmethod
    def in_memory() -> Output: ...

_Argument: TypeAlias = str | bool | float | Numbers | list[str] | Input | list[Input] | Output
_Arguments: TypeAlias = Mapping[str, _Argument]
_Progress: TypeAlias = Callable[[float], bool]
_Warn: TypeAlias = Callable[[str], object]
_Answer: TypeAlias = tuple[
    str, dict[str, tuple[Any, ...]], dict[str, dict[str, list[Any]]], dict[str, str]
]

class PreparedDem:
    @staticmethod
    def keys() -> list[str]: ...
    @staticmethod
    def prepare(arguments: _Arguments, progress: _Progress, warn: _Warn, /) -> PreparedDem: ...
    def device(self) -> str: ...
    def viewshed(self, arguments: _Arguments, progress: _Progress, warn: _Warn, /) -> _Answer: ...

def use_bundled_data(prefix: str, /) -> None: ...
def version() -> str: ...
def catalogue() -> list[str]: ...
def devices() -> str: ...
def run(name: str, arguments: _Arguments, progress: _Progress, warn: _Warn, /) -> _Answer: ...
