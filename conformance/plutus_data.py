"""Plutus Data in Python, for the comparisons with Aiken: its forms and its CBOR.

An integer is an int, a byte string bytes, and a list a tuple. All are immutable and hashable.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

CHUNK = 64
UNSIGNED, NEGATIVE, BYTES, _, ARRAY, MAP, TAG = range(7)
BREAK = 0xFF


@dataclass(frozen=True)
class Constr:
    tag: int
    fields: tuple["Data", ...] = ()

    @cached_property
    def cbor(self) -> bytes:
        return constr_head(self.tag) + encode(self.fields)


@dataclass(frozen=True, slots=True)
class Map:
    entries: tuple[tuple["Data", "Data"], ...] = ()


Data: TypeAlias = int | bytes | tuple["Data", ...] | Constr | Map
Schema: TypeAlias = dict[str, Any]


def head(major: int, number: int) -> bytes:
    if number < 24:
        return bytes([major << 5 | number])
    power = next(power for power in range(4) if number < 256 ** (1 << power))
    return bytes([major << 5 | 24 + power]) + number.to_bytes(1 << power)


def encode(data: Data, definite: bool = False) -> bytes:
    """As serialiseData does, or with a length for every list."""
    if isinstance(data, bytes):
        if len(data) <= CHUNK:
            return head(BYTES, len(data)) + data
        chunks = (encode(data[at : at + CHUNK]) for at in range(0, len(data), CHUNK))
        return b"\x5f" + b"".join(chunks) + b"\xff"
    if isinstance(data, int):
        magnitude = ~data if data < 0 else data
        if magnitude < 1 << 64:
            return head(NEGATIVE if data < 0 else UNSIGNED, magnitude)
        digits = magnitude.to_bytes((magnitude.bit_length() + 7) // 8)
        return head(TAG, 3 if data < 0 else 2) + encode(digits)
    if isinstance(data, tuple):
        items = b"".join([encode(item, definite) for item in data])
        return head(ARRAY, len(data)) + items if definite or not data else b"\x9f" + items + b"\xff"
    if isinstance(data, Map):
        parts = [encode(part, definite) for entry in data.entries for part in entry]
        return head(MAP, len(data.entries)) + b"".join(parts)
    return constr_head(data.tag) + encode(data.fields, definite) if definite else data.cbor


def constr_head(tag: int) -> bytes:
    if tag < 128:
        return head(TAG, 121 + tag if tag < 7 else 1273 + tag)
    return head(TAG, 102) + head(ARRAY, 2) + encode(tag)


class Decoder:
    def __init__(self, cbor: bytes) -> None:
        self.cbor = cbor
        self.offset = 0

    def take(self, count: int) -> bytes:
        self.offset += count
        return self.cbor[self.offset - count : self.offset]

    def items(self, count: int | None) -> list[Any]:
        if count is not None:
            return [self.item() for _ in range(count)]
        items = []
        while self.cbor[self.offset] != BREAK:
            items.append(self.item())
        self.offset += 1
        return items

    def item(self) -> Any:
        major, number = divmod(self.take(1)[0], 32)
        is_indefinite = number == 31
        if 24 <= number < 28:
            number = int.from_bytes(self.take(1 << number - 24))
        if major in (UNSIGNED, NEGATIVE):
            return ~number if major == NEGATIVE else number
        if major == BYTES:
            return b"".join(self.items(None)) if is_indefinite else self.take(number)
        if major == ARRAY:
            return tuple(self.items(None if is_indefinite else number))
        if major == MAP:
            parts = self.items(None if is_indefinite else 2 * number)
            return Map(tuple(zip(parts[::2], parts[1::2], strict=True)))
        content = self.item()
        if number in (2, 3):
            return ~int.from_bytes(content) if number == 3 else int.from_bytes(content)
        if number == 102:
            return Constr(*content)
        return Constr(number - 121 if number < 1280 else number - 1273, content)


def decode(cbor: bytes) -> Data:
    data: Data = Decoder(cbor).item()
    return data


def resolve(blueprint: dict[str, Any], schema: Schema) -> Schema:
    while "$ref" in schema:
        key = schema["$ref"].removeprefix("#/definitions/").replace("~1", "/").replace("~0", "~")
        schema = blueprint["definitions"][key]
    return schema
