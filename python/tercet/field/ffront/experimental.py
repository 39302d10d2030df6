"""The older path of `tercet.field.experimental`."""

from ..experimental import as_offset, concat_where

__all__ = ["as_offset", "concat_where"]
