"""Decorators and built-in functions, at the paths where `gt4py.next.ffront` has them."""
