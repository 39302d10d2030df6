"""Contracts for test_native.py. It is compiled, never imported."""

import typing

from algopy import (
    ARC4Contract,
    Array,
    BigUInt,
    Box,
    BoxMap,
    Bytes,
    FixedArray,
    Global,
    ReferenceArray,
    String,
    Struct,
    TemplateVar,
    UInt64,
    arc4,
    compile_contract,
    itxn,
    op,
    subroutine,
    uenumerate,
    urange,
)


class Entry(Struct):
    name: String
    on: bool
    marks: Array[UInt64]
    late: bool
    notes: Array[String]


class Counted(arc4.Struct):
    """Says how many there were."""

    count: arc4.UInt64


@subroutine
def add_mark(entry: Entry, mark: UInt64) -> None:
    entry.marks.append(mark)


@subroutine
def change_then_rebind(marks: Array[UInt64], rebinds: bool) -> None:
    marks.append(UInt64(1))
    if rebinds:
        marks = Array[UInt64]()
    marks.append(UInt64(2))


@subroutine
def fibonacci(n: UInt64) -> UInt64:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


@subroutine
def double_last(values: ReferenceArray[UInt64]) -> None:
    values[-1] *= 2


class Child(ARC4Contract):
    @arc4.abimethod
    def greet(self, name: String) -> String:
        return TemplateVar[String]("GREETING") + name


class Sampler(ARC4Contract):
    def __init__(self) -> None:
        self.kept = Box(Entry)
        self.blob = Box(Bytes)
        self.large = Box(FixedArray[UInt64, typing.Literal[600]])
        self.names = BoxMap(UInt64, String)
        self.calls = UInt64(0)

    @arc4.abimethod
    def edit(self, entry: Entry, note: String) -> Entry:
        add_mark(entry, UInt64(7))
        entry.name += "!"
        entry.notes.append(note)
        entry.notes[0] = String("first")
        entry.late = not entry.on
        return entry.copy()

    @arc4.abimethod
    def edit_in_box(self, entry: Entry) -> Entry:
        self.kept.value = entry.copy()
        self.kept.value.marks.append(UInt64(9))
        self.kept.value.name = String("a longer name")
        self.kept.value.marks.append(self.kept.value.marks.pop() + 1)
        _note = self.kept.value.notes.pop()
        self.kept.value.late = True
        return self.kept.value.copy()

    @arc4.abimethod
    def rebind(self, rebinds: bool) -> Array[UInt64]:
        marks = Array[UInt64]()
        change_then_rebind(marks, rebinds)
        return marks

    @arc4.abimethod
    def bits(self, flags: Array[bool]) -> Array[bool]:
        flags.extend((True, False, True))
        _flag = flags.pop()
        return flags + flags

    @arc4.abimethod
    def walk(self, stop: UInt64) -> Array[UInt64]:
        seen = ReferenceArray[UInt64]()
        for index, value in reversed(uenumerate(urange(1, stop, 3))):
            seen.append(index * 100 + value)
        return Array[UInt64](seen)

    @arc4.abimethod
    def share(self, rounds: UInt64) -> UInt64:
        shared = ReferenceArray[UInt64]()
        alias = shared
        shared.append(UInt64(0))
        for index in urange(rounds):
            own = ReferenceArray[UInt64]()
            own.append(index)
            alias[0] += own[-1]
        double_last(shared)
        return alias[0]

    @arc4.abimethod
    def recurse(self, n: UInt64) -> UInt64:
        self.calls += 1
        arc4.emit(Counted(arc4.UInt64(self.calls)))
        return fibonacci(n)

    @arc4.abimethod
    def narrow(self, n: UInt64) -> tuple[arc4.UInt8, BigUInt]:
        return arc4.UInt8(n), BigUInt(n) * 2**64

    @arc4.abimethod
    def unused(self, a: UInt64, b: UInt64) -> None:
        _difference = a - b

    @arc4.abimethod
    def reread(self) -> Bytes:
        self.blob.value = Bytes(b"abc")
        first = self.blob.value
        op.Box.resize(b"blob", 2)
        return first + self.blob.value

    @arc4.abimethod
    def missing_length(self) -> None:
        _length = self.names.length(UInt64(1))

    @arc4.abimethod
    def fill_large(self, index: UInt64) -> UInt64:
        assert self.large.create()
        self.large.value[index] = UInt64(5)
        return self.large.value[index] + self.large.value[0]

    @arc4.abimethod
    def has_size(self, size: UInt64) -> bool:
        del self.blob.value
        assert self.blob.create(size=size)
        return self.blob.value[size - 1 :] == b"\0"

    @arc4.abimethod
    def pay(self, noted: bool) -> Bytes:
        fields = itxn.Payment(receiver=Global.creator_address, amount=1)
        if noted:
            fields.set(note=b"hello")
        return fields.submit().note

    @arc4.abimethod
    def choose(self, noted: bool) -> Bytes:
        receiver = Global.creator_address
        if not noted:
            fields = itxn.Payment(receiver=receiver)
        else:
            fields = itxn.Payment(receiver=receiver, note=b"x")
        return fields.submit().note

    @arc4.abimethod
    def spawn(self) -> String:
        code = compile_contract(Child, template_vars={"GREETING": String("hi ")})
        app = arc4.arc4_create(Child, compiled=code).created_app
        greeting, _call = arc4.abi_call(Child.greet, "there", app_id=app)
        return greeting
