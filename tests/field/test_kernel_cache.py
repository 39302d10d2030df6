"""The kernel cache and the C compiler, each case in processes of its own."""

import os
import shutil
import stat
import subprocess
import sys

import pytest

SCRIPT = """\
import sys
import numpy as np
import tercet.field as gtx

I = gtx.Dimension("I")
FACTOR = float(sys.argv[1])

@gtx.field_operator
def scale(a: gtx.Field[gtx.Dims[I], float]):
    return FACTOR * a

for size in (3, 50, 1001):
    out = gtx.zeros({I: size})
    scale(gtx.ones({I: size}), out=out)
    print(out.asnumpy().sum() / size)
"""


class Machine:
    """A cache of its own, and a compiler that counts its runs."""

    def __init__(self, folder):
        self.folder = folder
        self.kernels = folder / "cache" / "tercet" / "kernels"
        (folder / "script.py").write_text(SCRIPT)
        (folder / "log").touch()
        self.install(f'exec {shutil.which("cc")} "$@"')

    def install(self, command):
        (self.folder / "cc").write_text(f"#!/bin/sh\necho >> {self.folder / 'log'}\n{command}\n")
        (self.folder / "cc").chmod(0o755)

    def start(self, factor=2.0, **variables):
        own = {"XDG_CACHE_HOME": str(self.folder / "cache"), "CC": str(self.folder / "cc")}
        return subprocess.Popen(
            [sys.executable, self.folder / "script.py", str(factor)],
            env={**os.environ, **own, **variables},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def compilations(self, factor=2.0, **variables):
        """How many one run needs. Its results are checked."""
        (self.folder / "log").write_text("")
        output = self.start(factor, **variables).communicate(timeout=120)[0]
        assert output.split() == [str(factor)] * 3, output
        return len((self.folder / "log").read_text())


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def test_one_kernel_serves_every_size_and_later_processes(machine):
    assert machine.compilations() == 1
    assert machine.compilations() == 0
    assert stat.S_IMODE(machine.kernels.stat().st_mode) == 0o700


def test_a_changed_closure_value_gets_its_own_kernel(machine):
    assert [machine.compilations(factor) for factor in (2.0, 3.0, 2.0)] == [1, 1, 0]


def test_another_compiler_gets_its_own_kernel(machine):
    machine.compilations()
    machine.install(f'exec {shutil.which("cc")} -DUPGRADED "$@"')
    assert machine.compilations() == 1


def test_another_processor_never_loads_this_ones_kernel(machine):
    machine.install(f'echo "$@" > {machine.folder / "flags"}; exec {shutil.which("cc")} "$@"')
    machine.compilations()
    was_portable = "-mavx" not in (machine.folder / "flags").read_text()
    assert machine.compilations(TERCET_FIELD_TARGET="portable") == (0 if was_portable else 1)


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:5000], lambda data: data[:4100] + b"\xcc" + data[4101:]],
    ids=["emptied", "cut_short", "one_byte"],
)
def test_a_damaged_entry_is_rebuilt(machine, damage):
    machine.compilations()
    (entry,) = machine.kernels.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [machine.compilations(), machine.compilations()] == [1, 0]


def test_an_entry_under_anothers_name_is_rebuilt(machine):
    machine.compilations(2.0)
    (first,) = machine.kernels.iterdir()
    machine.compilations(3.0)
    (second,) = set(machine.kernels.iterdir()) - {first}
    shutil.copy(second, first)
    assert machine.compilations(2.0) == 1


def test_many_processes_at_once(machine):
    processes = [machine.start() for _ in range(6)]
    assert [each.communicate(timeout=120)[0].split() for each in processes] == [["2.0"] * 3] * 6
    assert len(list(machine.kernels.iterdir())) == 1


def test_the_oldest_entries_make_room(machine):
    machine.kernels.mkdir(parents=True, mode=0o700)
    machine.kernels.parent.chmod(0o700)
    for shard in "0123456789abcdef":
        for age in range(3):
            with open(machine.kernels / f"{shard}-{age}.so", "wb") as file:
                file.truncate(7 << 20)
            os.utime(file.name, (0, 1000 - age))
    machine.compilations()
    ages = [path.stem[-1] for path in machine.kernels.glob("?-?.so")]
    assert [ages.count(age) for age in "012"] == [16, 16, 15]


def test_a_folder_that_others_can_write_is_not_trusted(machine):
    machine.compilations()
    machine.kernels.chmod(0o777)
    assert [machine.compilations(), machine.compilations()] == [1, 1]


def test_a_cache_that_cannot_be_made_only_costs_time(machine):
    (machine.folder / "cache").touch()
    assert machine.compilations() == 1


def test_no_compiler_says_what_to_install(machine):
    output = machine.start(CC="", PATH=str(machine.folder / "empty")).communicate(timeout=120)[0]
    assert "kernels need a C compiler, and `cc` was not found" in output
    assert "apt install gcc" in output


def test_a_failing_compiler_is_quoted_and_leaves_nothing(machine):
    machine.install("echo 'no space left' >&2; exit 3")
    output = machine.start().communicate(timeout=120)[0]
    assert "could not build a kernel: exit status 3" in output
    assert "no space left" in output
    assert list(machine.kernels.iterdir()) == []
