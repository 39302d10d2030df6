"""The names that GT4Py code imports from `gt4py.next.common`."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy.typing as npt

from .domains import (
    CartesianConnectivity,
    Dimension,
    DimensionKind,
    Domain,
    DomainLike,
    GridType,
    NamedIndex,
    NamedRange,
    UnitRange,
    as_non_staggered,
    domain,
    flip_staggered,
    is_staggered,
    promote_dims,
    unit_range,
)
from .fields import Connectivity, Dims, DimsT, Field

MutableField: TypeAlias = Field[Any, Any]
NeighborTable: TypeAlias = Connectivity
OffsetProvider: TypeAlias = Mapping[str, Connectivity | Dimension]


def is_neighbor_table(value: object) -> bool:
    """Whether `value` can stand in an offset provider as a table of neighbours."""
    kinds = [dim.kind for dim in value.domain.dims] if isinstance(value, Connectivity) else []
    return kinds == [DimensionKind.HORIZONTAL, DimensionKind.LOCAL]


def _field(array: npt.NDArray[Any], /, *, domain: DomainLike) -> Field[Any, Any]:
    """GT4Py's way to wrap an array without a copy. Models rely on it, despite the underscore."""
    return Field(domain, array)


def _connectivity(
    array: npt.NDArray[Any],
    /,
    codomain: Dimension,
    *,
    domain: DomainLike,
    skip_value: int | None = None,
) -> Connectivity:
    """The same for a table of neighbours."""
    return Connectivity(domain, array, codomain, skip_value)


__all__ = [
    "CartesianConnectivity",
    "Connectivity",
    "Dimension",
    "DimensionKind",
    "Dims",
    "DimsT",
    "Domain",
    "DomainLike",
    "Field",
    "GridType",
    "MutableField",
    "NamedIndex",
    "NamedRange",
    "NeighborTable",
    "OffsetProvider",
    "UnitRange",
    "as_non_staggered",
    "domain",
    "flip_staggered",
    "is_neighbor_table",
    "is_staggered",
    "promote_dims",
    "unit_range",
]
