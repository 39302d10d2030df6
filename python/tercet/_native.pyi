"""The extension module, built from python/native. `tercet._closure` defines descriptions."""

from collections.abc import Sequence
from typing import Any, TypeAlias, final

_Description: TypeAlias = tuple[Any, ...]

def layout(
    shape: tuple[int, ...], vertical_axis: int, dtype: str
) -> tuple[tuple[int, ...], int, int]:
    """The strides, size and alignment, in bytes, on which kernels run fastest."""

@final
class Source:
    """A parsed Python file."""

    def __new__(cls, filename: str, text: str) -> Source: ...
    def references(self, line: int, name: str) -> list[tuple[str, str]]:
        """What the function that starts on `line` needs from outside, as (kind, text) pairs."""

@final
class Definition:
    """A checked operator or program. `values` has one description for each reference."""

    def __new__(
        cls,
        source: Source,
        line: int,
        name: str,
        kind: str,
        values: Sequence[_Description],
        scan: Sequence[_Description],
    ) -> Definition: ...
    def parameters(self) -> tuple[str, ...]: ...
    def require_cartesian(self) -> None: ...
    def emit(self, stage: str) -> str: ...

@final
class Executable:
    """A definition that is ready to call. `arguments` gives a scan operator its dimensions."""

    def __new__(
        cls,
        definition: Definition,
        static: dict[str, Any],
        arguments: Sequence[_Description] | None,
        interpret: bool,
    ) -> Executable: ...
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...
