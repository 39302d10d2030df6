"""The values that `backend=` takes."""

from typing import NamedTuple


class Backend(NamedTuple):
    name: str
    interpret: bool


cpu = Backend("cpu", interpret=False)
"""Fused, vectorised and threaded kernels. This is the default, also for `backend=None`."""

interpreter = Backend("interpreter", interpret=True)
"""Evaluates Iterator IR point by point. It is slow, and needs no C compiler."""

gtfn_cpu = dace_cpu = cpu
itir_python = interpreter

gtfn_gpu = dace_gpu = Backend("gpu", interpret=False)
"""Code that only imports these names keeps working. Choosing one is an error."""
