"""Every operation on arrays, structs and ARC-4 values."""

import typing

from algopy import (
    ARC4Contract,
    Array,
    Bytes,
    FixedArray,
    ImmutableArray,
    ReferenceArray,
    String,
    Struct,
    Txn,
    UInt64,
    arc4,
    log,
    subroutine,
    zero_bytes,
)

Two: typing.TypeAlias = FixedArray[UInt64, typing.Literal[2]]
Price: typing.TypeAlias = arc4.UFixedNxM[typing.Literal[16], typing.Literal[2]]


class Order(arc4.Struct):
    amount: arc4.UInt64
    memo: arc4.String


class Point(Struct):
    x: UInt64
    y: UInt64


@subroutine(inline=False)
def fees() -> Array[UInt64]:
    log("fees")
    return Array((Txn.fee, Txn.fee))


class Containers(ARC4Contract):
    @arc4.abimethod
    def scalars(self, small: arc4.UInt8, wide: arc4.UInt256, flag: arc4.Bool, a: UInt64) -> None:
        log(arc4.UInt8(a), arc4.UInt256(), small.as_biguint(), wide.as_uint64(), bool(small))
        log(small == 1, small < a, wide >= small, flag.native, not flag, flag == arc4.Bool(True))
        log(Price(), Price("1.5"), Price("25e-2"), Price("1e2") == Price("100.00"))
        log(arc4.UInt8.from_log(Txn.note), arc4.decode(UInt64, Txn.note), arc4.encode((a, flag)))

    @arc4.abimethod
    def texts(self, text: arc4.String, plain: String, address: arc4.Address, raw: Bytes) -> None:
        text += plain
        log(text + "a", plain + text, text == plain, text == "a", bool(text), arc4.String(plain))
        log(arc4.Address(), arc4.Address(raw), address == Txn.sender, address[0], bool(address))
        log(arc4.DynamicBytes(raw).native, arc4.DynamicBytes(1, arc4.UInt8(2)), arc4.DynamicBytes())

    @arc4.abimethod
    def arc4_arrays(self, item: arc4.UInt8, array: arc4.DynamicArray[arc4.UInt8]) -> None:
        static = arc4.StaticArray(item, item)
        array.append(item)
        array.extend(static)
        array += (item,)
        array[-1] = array.pop()
        log(array + static, array.length, bool(array), static[-1], static.to_native(arc4.UInt8))
        both = arc4.Tuple((item, arc4.String("a")))
        log(both[1], both.native[0], both == both.copy())

    @arc4.abimethod
    def arrays(self, a: UInt64) -> None:
        array = fees()
        array[a] += fees()[-1]
        frozen = array.freeze().append(a).replace(0, a).pop()
        frozen += array
        fixed = Two.full(a + 1).replace(1, a)
        shared = ReferenceArray(frozen)
        shared.extend(fixed)
        log(frozen, bool(frozen), fixed.freeze(), Two(array), shared.pop(), shared.freeze())
        log(ImmutableArray((a, a)), zero_bytes(Two), tuple(fixed)[1])
        for item in shared:
            log(item)

    @arc4.abimethod
    def structs(self, order: Order, point: Point) -> None:
        point.x += 1
        order.memo = arc4.String("paid")
        log(point._replace(y=point.x), order == Order(memo=order.memo, amount=arc4.UInt64(1)))
        arc4.emit(order)
        arc4.emit("Moved(uint8,string)", 1, "far")
        arc4.emit("Plain", point.x, order.memo)
        log(arc4.arc4_signature("f()void"), arc4.arc4_signature(Containers.arrays))
