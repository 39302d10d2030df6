"""The built-in functions that GT4Py keeps in `gt4py.next.experimental`."""

from .ffront.fbuiltins import BuiltInFunction

__all__ = ["as_offset", "concat_where"]

as_offset = BuiltInFunction("as_offset")
"""`field(as_offset(Koff, distances))` shifts each point by its own distance."""

concat_where = BuiltInFunction("concat_where")
"""`concat_where(K < 3, low, high)` joins two fields, and reads each only on its own side."""
