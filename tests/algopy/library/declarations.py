"""Uses every parameter of the decorators and base classes."""

from algopy import (
    ARC4Contract,
    StateTotals,
    Struct,
    UInt64,
    arc4,
    logicsig,
    subroutine,
    urange,
)


class Point(Struct, frozen=True, kw_only=True):
    x: UInt64


class Label(arc4.Struct, frozen=False, kw_only=False):
    text: arc4.String


@subroutine(inline=False)
def double(value: UInt64) -> UInt64:
    return value * 2


@logicsig(name="Even", avm_version=11, autosalt=True, scratch_slots=(1,), validate_encoding="args")
def even() -> bool:
    return double(UInt64(2)) == 4


class Declared(
    ARC4Contract,
    name="Everything",
    scratch_slots=urange(3),
    state_totals=StateTotals(global_uints=1, global_bytes=2, local_uints=3, local_bytes=4),
    avm_version=11,
    autosalt=False,
):
    @arc4.baremethod(create="require", allow_actions=["NoOp"])
    def create(self) -> None:
        pass

    @arc4.abimethod(
        name="move",
        create="disallow",
        allow_actions=["NoOp", "OptIn"],
        resource_encoding="index",
        readonly=True,
        default_args={"step": UInt64(1)},
        validate_encoding="unsafe_disabled",
    )
    def moved(self, point: Point, label: Label, step: UInt64) -> Point:
        return Point(x=point.x + double(step) + label.text.bytes.length)
