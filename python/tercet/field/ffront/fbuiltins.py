"""The built-in functions of field view.

Inside an operator they are only names, which the compiler knows. Called from ordinary Python, the
pointwise ones compute at once with NumPy.
"""

from __future__ import annotations

import math
from builtins import bool, float, int, tuple  # noqa: UP029 (GT4Py exports these too)
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy import float32, float64, int8, int16, int32, int64, uint8, uint16, uint32, uint64

from ..domains import Dimension, FieldOffset
from ..fields import Field, pointwise

IndexType = int32


class BuiltInFunction:
    """A function of the language. Without `eager`, it has a meaning only inside an operator."""

    def __init__(self, name: str, eager: Callable[..., Any] | None = None) -> None:
        self.__name__ = name
        self._eager = eager

    def __repr__(self) -> str:
        return f"<built-in {self.__name__} of tercet.field>"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._eager is None:
            raise TypeError(f"'{self.__name__}' has a meaning only inside a field operator")
        return self._eager(*args, **kwargs)


def _pointwise(name: str, function: Callable[..., Any]) -> BuiltInFunction:
    return BuiltInFunction(name, lambda *operands: pointwise(function, *operands))


def _where(mask: Any, chosen: Any, otherwise: Any) -> Any:
    if isinstance(chosen, tuple):
        return tuple(_where(mask, *pair) for pair in zip(chosen, otherwise, strict=True))
    return pointwise(np.where, mask, chosen, otherwise)


def _astype(value: Any, dtype: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(_astype(item, dtype) for item in value)
    return pointwise(lambda array: np.asarray(array).astype(dtype)[()], value)


def _gamma(values: Any) -> Any:
    return np.vectorize(math.gamma, otypes=[np.result_type(values)])(values)[()]


where = BuiltInFunction("where", _where)
"""`where(mask, a, b)` takes `a` where the mask holds, and `b` elsewhere."""
astype = BuiltInFunction("astype", _astype)
"""`astype(value, float32)` converts a field, a scalar or each element of a tuple."""
broadcast = BuiltInFunction("broadcast")
"""`broadcast(value, (I, K))` repeats a value along the dimensions that it lacks."""
neighbor_sum = BuiltInFunction("neighbor_sum")
"""`neighbor_sum(field(E2C), axis=E2CDim)` adds up the neighbours that exist."""
max_over = BuiltInFunction("max_over")
"""The greatest value among the neighbours that exist."""
min_over = BuiltInFunction("min_over")
"""The least value among the neighbours that exist."""

abs = _pointwise("abs", np.abs)
neg = _pointwise("neg", np.negative)
gamma = _pointwise("gamma", _gamma)
sin = _pointwise("sin", np.sin)
cos = _pointwise("cos", np.cos)
tan = _pointwise("tan", np.tan)
arcsin = _pointwise("arcsin", np.arcsin)
arccos = _pointwise("arccos", np.arccos)
arctan = _pointwise("arctan", np.arctan)
sinh = _pointwise("sinh", np.sinh)
cosh = _pointwise("cosh", np.cosh)
tanh = _pointwise("tanh", np.tanh)
arcsinh = _pointwise("arcsinh", np.arcsinh)
arccosh = _pointwise("arccosh", np.arccosh)
arctanh = _pointwise("arctanh", np.arctanh)
sqrt = _pointwise("sqrt", np.sqrt)
exp = _pointwise("exp", np.exp)
log = _pointwise("log", np.log)
cbrt = _pointwise("cbrt", np.cbrt)
floor = _pointwise("floor", np.floor)
ceil = _pointwise("ceil", np.ceil)
trunc = _pointwise("trunc", np.trunc)
isfinite = _pointwise("isfinite", np.isfinite)
isinf = _pointwise("isinf", np.isinf)
isnan = _pointwise("isnan", np.isnan)
minimum = _pointwise("minimum", np.minimum)
maximum = _pointwise("maximum", np.maximum)
fmod = _pointwise("fmod", np.fmod)
power = _pointwise("power", np.power)

__all__ = [
    "Dimension",
    "Field",
    "FieldOffset",
    "IndexType",
    "abs",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctanh",
    "astype",
    "bool",
    "broadcast",
    "cbrt",
    "ceil",
    "cos",
    "cosh",
    "exp",
    "float",
    "float32",
    "float64",
    "floor",
    "fmod",
    "gamma",
    "int",
    "int8",
    "int16",
    "int32",
    "int64",
    "isfinite",
    "isinf",
    "isnan",
    "log",
    "max_over",
    "maximum",
    "min_over",
    "minimum",
    "neg",
    "neighbor_sum",
    "power",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "trunc",
    "tuple",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "where",
]
