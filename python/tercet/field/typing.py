"""Names for annotations, as in `gt4py.next.typing`."""

from typing import Any, TypeAlias

import numpy as np

from .backends import Backend
from .common import OffsetProvider
from .ffront.decorator import FieldOperator, Program

Allocator: TypeAlias = object
Scalar: TypeAlias = bool | int | float | np.bool_ | np.integer[Any] | np.floating[Any]

__all__ = ["Allocator", "Backend", "FieldOperator", "OffsetProvider", "Program", "Scalar"]
