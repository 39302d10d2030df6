"""Making fields and tables of neighbours."""

from __future__ import annotations

import enum
import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
import numpy.typing as npt

from .. import _native
from . import domains
from .domains import Dimension, Domain, DomainLike
from .fields import Connectivity, Field

DEFAULT_SKIP_VALUE = -1
_FROM_DATA: Any = object()


class DeviceType(enum.IntEnum):
    """DLPack's numbers for kinds of device."""

    CPU = 1
    CUDA = 2
    ROCM = 10


class Device(NamedTuple):
    device_type: DeviceType
    device_id: int


def _check_placement(
    allocator: object = None, aligned_index: object = None, device: Device | None = None
) -> None:
    """Takes GT4Py's placement keywords. Only the device could change what a program means."""
    del allocator, aligned_index
    if device is not None and device.device_type != DeviceType.CPU:
        raise ValueError("tercet.field keeps its fields in the CPU's memory")


def allocate(extent: Any, dtype: Any) -> npt.NDArray[Any]:
    """An array for a domain, ours or GT4Py's. Its columns are contiguous, and may be padded."""
    element = np.dtype(dtype).newbyteorder("=")
    verticals = [axis for axis, dim in enumerate(extent.dims) if dim.kind == "vertical"]
    strides, size, alignment = _native.layout(
        extent.shape, max(verticals, default=-1), element.name
    )
    memory = np.empty(size + alignment, np.uint8)
    return np.ndarray(extent.shape, element, memory, -memory.ctypes.data % alignment, strides)


def empty(domain: DomainLike, dtype: Any = np.float64, **placement: Any) -> Field[Any, Any]:
    """A field whose values are not set."""
    _check_placement(**placement)
    extent = domains.domain(domain)
    return Field(extent, allocate(extent, dtype))


def full(
    domain: DomainLike, fill_value: Any, dtype: Any = None, **placement: Any
) -> Field[Any, Any]:
    """A field that is `fill_value` everywhere."""
    field = empty(domain, type(fill_value) if dtype is None else dtype, **placement)
    field.ndarray[...] = fill_value
    return field


def zeros(domain: DomainLike, dtype: Any = np.float64, **placement: Any) -> Field[Any, Any]:
    """A field of zeros."""
    return full(domain, 0, dtype, **placement)


def ones(domain: DomainLike, dtype: Any = np.float64, **placement: Any) -> Field[Any, Any]:
    """A field of ones."""
    return full(domain, 1, dtype, **placement)


def _domain_of(
    given: DomainLike | Sequence[Dimension],
    shape: tuple[int, ...],
    origin: Mapping[Dimension, int],
) -> Domain:
    if not isinstance(given, Sequence) or not all(isinstance(dim, Dimension) for dim in given):
        if origin:
            raise ValueError("give either an origin or a domain with ranges, not both")
        return domains.domain(cast(DomainLike, given))
    dims = cast(Sequence[Dimension], given)
    if len(dims) != len(shape):
        raise ValueError(f"{len(dims)} dimensions were named for an array of shape {shape}")
    if strangers := [str(dim) for dim in origin if dim not in dims]:
        raise ValueError(f"the origin names {', '.join(strangers)}, which the field does not have")
    sizes = zip(dims, shape, strict=True)
    return domains.domain([(dim, domains.unit_range(n) - origin.get(dim, 0)) for dim, n in sizes])


def as_field(
    domain: DomainLike | Sequence[Dimension],
    data: npt.ArrayLike,
    dtype: Any = None,
    *,
    origin: Mapping[Dimension, int] | None = None,
    copy: bool = True,
    **placement: Any,
) -> Field[Any, Any]:
    """A field with the values of `data`; `origin` gives the position in it of index 0.

    As in GT4Py, the field is a copy. With `copy=False` it shares the memory of `data`, whatever
    the strides.
    """
    array = np.asarray(data)
    view: Field[Any, Any] = Field(_domain_of(domain, array.shape, origin or {}), array)
    if copy:
        return full(view.domain, array, array.dtype if dtype is None else dtype, **placement)
    _check_placement(**placement)
    if dtype is not None and np.dtype(dtype) != array.dtype:
        raise ValueError(f"turning {array.dtype} into {np.dtype(dtype)} needs a copy")
    return view


def as_connectivity(
    domain: DomainLike | Sequence[Dimension],
    codomain: Dimension,
    data: npt.ArrayLike,
    dtype: Any = None,
    *,
    skip_value: int | None = _FROM_DATA,
    **options: Any,
) -> Connectivity:
    """A table of indices into `codomain`. By default, a -1 in it marks a missing neighbour."""
    table = as_field(domain, data, dtype, **options)
    if skip_value is _FROM_DATA:
        skip_value = DEFAULT_SKIP_VALUE if (table.ndarray == DEFAULT_SKIP_VALUE).any() else None
    return Connectivity(table.domain, table.ndarray, codomain, skip_value)


# As in GT4Py, `zeros.partial(dtype=float32)` is `zeros` with that argument given.
for _constructor in (empty, zeros, ones, full, as_field, as_connectivity):
    vars(_constructor)["partial"] = functools.partial(functools.partial, _constructor)


class FieldConstructor:
    """The constructors of this module, with their placement keywords given once."""

    def __init__(
        self, allocator: object = None, aligned_index: object = None, device: Device | None = None
    ) -> None:
        _check_placement(allocator, aligned_index, device)

    empty = staticmethod(empty)
    zeros = staticmethod(zeros)
    ones = staticmethod(ones)
    full = staticmethod(full)
    as_field = staticmethod(as_field)
