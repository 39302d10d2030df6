"""The examples, which check themselves against NumPy."""

import os
import subprocess
import sys

import pytest

# Keeps MPI on this machine.
LOOPBACK = {
    "HYDRA_IFACE": "lo",
    "UCX_TLS": "self,sm",
    "FI_TCP_IFACE": "lo",
    "FI_SOCKETS_IFACE": "lo",
}


def output_of(*command):
    environment = {**os.environ, **LOOPBACK, "PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("name", ["diffusion", "heat_in_soil", "mesh_divergence"])
def test_example(name, root):
    last_line = output_of(sys.executable, root / f"examples/field/{name}.py").splitlines()[-1]
    assert float(last_line.removeprefix("  largest difference from NumPy:")) < 1e-12


def test_two_ranks_give_the_bits_of_one(root, require):
    launch = (require("mpiexec"), "-hosts", "127.0.0.1", "-launcher", "fork", "-n")
    script = (sys.executable, root / "examples/field/diffusion_mpi.py")
    one, two = (output_of(*launch, ranks, *script).splitlines() for ranks in "12")
    assert two[0].endswith("on 2 rank(s)")
    assert "SHA-256" in one[-1]
    assert one[1:] == two[1:]


def test_the_back_end_for_gt4py(root, require):
    """GT4Py needs a newer Python than these tests do, so it has one of its own."""
    script = root / "tests/field/cases/through_gt4py.py"
    assert output_of(require("gt4py-python"), "-O", script) == "all agree\n"
