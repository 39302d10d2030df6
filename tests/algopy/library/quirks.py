"""What puyapy decides for a module: the platform, redefinitions and inherited programs."""

import sys

from algopy import Contract, UInt64, log, subroutine

if sys.version_info >= (3, 12) and not sys.platform.startswith("win"):
    WIDTH = 1
else:
    WIDTH = 2

if sys.version_info[0] < 3 or sys.version_info[:2] < (3, 9):  # noqa: UP036
    HEIGHT = 10
else:
    HEIGHT = 20


@subroutine
def size() -> UInt64:
    return UInt64(0)


@subroutine
def unused() -> None:
    pass


@subroutine  # type: ignore[no-redef]
def size() -> UInt64:  # noqa: F811
    return UInt64(WIDTH + HEIGHT)


class Parent(Contract):
    def __init__(self) -> None:
        log("created")

    def approval_program(self) -> UInt64:
        return size()

    def clear_state_program(self) -> bool:
        return True


class Heir(Parent):
    pass


class Wrapper(Parent):
    def approval_program(self) -> UInt64:
        return super().approval_program() + 1
