"""Mutates script contexts.

A datum or a redeemer may become any Data. A transaction keeps the shape that the ledger gives it,
and the part of it that changes keeps the ledger's invariants: hashes of the right length, sorted
sets and values, amounts that are not zero. Rules that span parts, such as the balance, are not
kept, so some mutations go beyond what the ledger would let a script see.
"""

from collections.abc import Iterator
from random import Random
from typing import Any

from plutus_data import Constr, Data, Map, Schema, encode, resolve
from script_contexts import (
    ACTION,
    ANY,
    CONTEXT,
    HANDLERS,
    HASH_28,
    INPUTS,
    PURPOSES,
    TRANSACTION,
    Call,
    option,
)


def parts_of(data: Data) -> tuple[Data, ...]:
    if isinstance(data, Constr):
        return data.fields
    if isinstance(data, Map):
        return tuple(part for entry in data.entries for part in entry)
    return data if isinstance(data, tuple) else ()


def with_parts(data: Data, parts: list[Data]) -> Data:
    if isinstance(data, Map):
        return Map(tuple(zip(parts[::2], parts[1::2], strict=True)))
    return Constr(data.tag, tuple(parts)) if isinstance(data, Constr) else tuple(parts)


def walk(data: Data) -> Iterator[Data]:
    yield data
    for part in parts_of(data):
        yield from walk(part)


def changes(old: Data, new: Data, path: str) -> Iterator[str]:
    """Where two values differ, by the positions of their parts, with the CBOR of each."""
    before, after = parts_of(old), parts_of(new)
    if before and len(before) == len(after) and with_parts(old, list(after)) == new:
        for at, (left, right) in enumerate(zip(before, after, strict=True)):
            yield from changes(left, right, f"{path}.{at}")
    elif old != new:
        yield f"{path}: {encode(old).hex():.120} became {encode(new).hex():.120}"


def substitute(data: Data, old: Data, new: Data) -> Data:
    if data == old:
        return new
    parts = parts_of(data)
    if not parts or (isinstance(data, Constr) and encode(old) not in encode(data)):
        return data
    return with_parts(data, [substitute(part, old, new) for part in parts])


def order_of(schema: Schema, key: Data) -> Any:
    """What the ledger sorts a set's element or a map's key by. Equal ones are duplicates."""
    if not isinstance(key, Constr) or not key.fields:
        return key if isinstance(key, bytes) else encode(key)
    first = key.fields[0]
    if schema.get("scriptsFirst"):
        return -key.tag, first
    if schema is INPUTS and isinstance(first, Constr):
        return first.fields
    return encode(key)


def keep_invariants(schema: Schema, new: Data, old: Data) -> Data:
    """The new container in the ledger's order, or the old one if the ledger has none like it."""
    if "sorted" not in schema or (isinstance(new, tuple) and not schema["sorted"]):
        return new
    entries = new.entries if isinstance(new, Map) else [(item, item) for item in parts_of(new)]
    distinct = {order_of(schema, key): (key, value) for key, value in entries}
    if schema.get("ada"):
        # An output has ada under the empty policy and name, and nothing else there.
        before = dict(old.entries).get(b"") if isinstance(old, Map) else None
        ada = distinct.get(b"", (b"", before))[1]
        is_ada = isinstance(ada, Map) and [name for name, _ in ada.entries] == [b""]
        distinct[b""] = (b"", ada if is_ada and ada else before or Map(((b"", 2_000_000),)))
    kept = [distinct[key] for key in (sorted(distinct) if schema["sorted"] else distinct)]
    if schema.get("nonEmpty") and not kept:
        return old
    return Map(tuple(kept)) if isinstance(new, Map) else tuple(key for key, _ in kept)


class Mutator:
    """Mutates the calls of one validator, drawing on the values that they and its script hold."""

    def __init__(self, blueprint: dict[str, Any], title: str, random: Random) -> None:
        self.blueprint = blueprint
        self.random = random
        self.handlers = {
            each["title"].rsplit(".", 1)[1]: each
            for each in blueprint["validators"]
            if each["title"].rsplit(".", 1)[0] == title
        }
        self.integers: list[int] = [0, 1, 2]
        self.strings: list[bytes] = [b"", *(random.randbytes(size) for size in (28, 28, 32))]
        self.constructors: list[Data] = [Constr(0)]
        self.known: set[bytes] = set()

    def learn(self, data: Data) -> None:
        for part in walk(data):
            if encode(part) not in self.known:
                self.known.add(encode(part))
                if isinstance(part, int):
                    self.integers.append(part)
                elif isinstance(part, bytes):
                    self.strings.append(part)
                else:
                    self.constructors.append(part)

    def integer(self, schema: Schema, old: int) -> int:
        other = self.random.choice(self.integers)
        near = [old + 1, old - 1, other, other + 1, other - 1]
        far = [0, -old, old * 2, old // 2, old + other, old - other, 1 << 62]
        new = self.random.choice(near if self.random.random() < 0.6 else far)
        return max(new, schema.get("minimum", new)) or int(schema.get("nonZero", False))

    def string(self, schema: Schema, old: bytes) -> bytes:
        length = schema.get("length")
        limit = schema.get("maxLength", 1 << 20)
        like = length or (len(old) if self.random.random() < 0.6 else None)
        alike = [each for each in self.strings if like in (None, len(each))]
        new = self.random.choice(alike or self.strings)
        if old and self.random.random() < 0.3:
            at = self.random.randrange(len(old))
            flipped = old[:at] + bytes([old[at] ^ 1 << self.random.randrange(8)]) + old[at + 1 :]
            new = self.random.choice([flipped, flipped, old[:at], old + b"\0"])
        return new[:length].ljust(length, b"\0") if length else new[:limit]

    def fresh(self, schema: Schema, depth: int = 0) -> Data:
        schema = resolve(self.blueprint, schema)
        count = self.random.choice([0, 1, 1, 2]) if depth < 6 else 0
        if "anyOf" in schema:
            options = schema["anyOf"]
            smallest = min(options, key=lambda each: len(each["fields"]))
            chosen = self.random.choice(options) if depth < 8 else smallest
            fields = tuple(self.fresh(field, depth + 1) for field in chosen["fields"])
            return Constr(chosen["index"], fields)
        match schema.get("dataType"):
            case "integer":
                return self.integer(schema, 1)
            case "bytes":
                return self.string(schema, self.random.choice(self.strings))
            case "list" if isinstance(schema["items"], list):
                return tuple(self.fresh(item, depth + 1) for item in schema["items"])
            case "list":
                items = tuple(self.fresh(schema["items"], depth + 1) for _ in range(count))
                return keep_invariants(schema, items, items)
            case "map":
                count = max(count, schema.get("nonEmpty", 0))
                parts = [
                    self.fresh(schema[side], depth + 1)
                    for _ in range(count)
                    for side in ("keys", "values")
                ]
                return keep_invariants(schema, with_parts(Map(), parts), Map())
        pools: list[list[Any]] = [self.integers, self.strings, self.constructors]
        anything: Data = self.random.choice(self.random.choice(pools))
        return anything

    def part_schemas(self, schema: Schema, data: Data) -> list[Schema] | None:
        """None for Data that the schema does not describe, or describes as anything."""
        count = len(parts_of(data))
        schemas = None
        if isinstance(data, Constr):
            matching = [each for each in schema.get("anyOf", []) if each["index"] == data.tag]
            schemas = matching[0]["fields"] if matching else None
        elif isinstance(data, Map) and "keys" in schema:
            schemas = [schema["keys"], schema["values"]] * len(data.entries)
        elif isinstance(data, tuple) and "items" in schema:
            items = schema["items"]
            schemas = items if isinstance(items, list) else [items] * count
        return schemas if schemas is not None and len(schemas) == count else None

    def reshape(self, schema: Schema, data: Data) -> Data:
        """Drops, repeats, swaps or adds an element of a list, a map or a constructor's fields."""
        parts = parts_of(data)
        width = 2 if isinstance(data, Map) else 1
        rows = [list(parts[at : at + width]) for at in range(0, len(parts), width)]
        sides = [
            schema.get(side, ANY) for side in (("keys", "values") if width == 2 else ["items"])
        ]
        at = self.random.randrange(len(rows) + 1)
        action = (
            self.random.choice(["drop", "drop", "repeat", "vary", "swap", "add"]) if rows else "add"
        )
        if action == "drop":
            del rows[at - 1]
        elif action == "swap":
            rows[at - 1], rows[0] = rows[0], rows[at - 1]
        elif action == "add":
            rows.insert(at, [self.fresh(side) for side in sides])
        else:
            row = list(self.random.choice(rows))
            if action == "vary" or schema.get("sorted"):
                row[0] = self.mutate(sides[0], row[0])
            rows.insert(at, row)
        return with_parts(data, [part for row in rows for part in row])

    def mutate_here(self, schema: Schema, data: Data) -> Data:
        is_typed = "anyOf" in schema or "dataType" in schema
        if not is_typed and self.random.random() < 0.2:
            return self.fresh(ANY)
        if isinstance(data, int):
            return self.integer(schema, data)
        if isinstance(data, bytes):
            return self.string(schema, data)
        if not is_typed and isinstance(data, Constr) and self.random.random() < 0.5:
            return Constr(max(0, data.tag + self.random.choice([-1, 1, 2])), data.fields)
        if "anyOf" in schema or isinstance(schema.get("items"), list):
            new = self.fresh(schema)
            # Another constructor with the same fields is the nearest miss.
            if isinstance(new, Constr) and isinstance(data, Constr) and new.tag != data.tag:
                kept = Constr(new.tag, data.fields)
                if self.part_schemas(schema, kept) == self.part_schemas(schema, data):
                    return kept
            return new
        return self.reshape(schema, data)

    def mutate(self, schema: Schema, data: Data) -> Data:
        schema = resolve(self.blueprint, schema)
        parts = list(parts_of(data))
        schemas = self.part_schemas(schema, data)
        if schemas is None and (schema is ACTION or "sorted" in schema):
            return data
        is_record = len(schema.get("anyOf", [])) == 1
        if not parts or self.random.random() < (0.02 if is_record else 0.2):
            new = self.mutate_here(schema, data)
        else:
            weights = [len(encode(part)) ** 0.5 for part in parts]
            [at] = self.random.choices(range(len(parts)), weights)
            parts[at] = self.mutate(schemas[at] if schemas else ANY, parts[at])
            new = with_parts(data, parts)
        return keep_invariants(schema, new, data)

    def fits(self, schema: Schema, data: Data) -> bool:
        """Whether the ledger could put it where the schema stands."""
        if isinstance(data, int) and schema.get("dataType") == "integer":
            return data >= schema.get("minimum", data) and (data != 0 or "nonZero" not in schema)
        if isinstance(data, bytes) and schema.get("dataType") == "bytes":
            return len(data) in range(schema.get("length", 0), schema.get("length", 32) + 1)
        schemas = self.part_schemas(schema, data)
        if schemas is None or keep_invariants(schema, data, 0) != data:
            return schema is ANY
        return all(map(self.fits, schemas, parts_of(data)))

    def replace(self, schema: Schema, data: Data, old: Data, new: Data, chance: float) -> Data:
        if data == old:
            return new if self.random.random() < chance and self.fits(schema, new) else data
        parts = parts_of(data)
        schemas = [ANY] * len(parts) if schema is ANY else self.part_schemas(schema, data)
        if not parts or schemas is None or encode(old) not in encode(data):
            return data
        changed = [
            self.replace(inner, part, old, new, chance)
            for inner, part in zip(schemas, parts, strict=True)
        ]
        return keep_invariants(schema, with_parts(data, changed), data)

    def steer(self, call: Call, comparisons: list[tuple[Data, Data]]) -> Call:
        """Tries to turn one of the script's comparisons, which chance alone seldom does."""
        pair = self.random.choice(comparisons[-self.random.choice([1, 3, 12]) :])
        self.learn(pair)
        old, new = self.random.sample(pair, 2)
        if encode(old) not in encode(call.context):
            old, new = new, old
        if isinstance(old, int) and isinstance(new, int):
            gap = new - old + self.random.choice([0, 0, 1, -1])
            if self.random.random() < 0.4:
                # A computed amount may follow any number in the context.
                numbers = [each for each in walk(call.context) if isinstance(each, int)]
                old = self.random.choice(numbers or [old])
                gap *= self.random.choice([1, -1])
            new = old + gap
        context = self.replace(CONTEXT, call.context, old, new, self.random.choice([1, 0.5]))
        assert isinstance(context, Constr)
        return Call(call.parameters, context)

    def free_places(self, call: Call) -> list[tuple[int, ...]]:
        """The place of each part of a context that is not the ledger's: datums and redeemers."""

        def places(schema: Schema, data: Data, path: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
            parts = parts_of(data)
            schemas = [ANY] * len(parts) if schema is ANY else self.part_schemas(schema, data)
            if schema is ANY:
                yield path
            for at, inner in enumerate(schemas or []):
                yield from places(inner, parts[at], (*path, at))

        return list(places(CONTEXT, call.context, ()))

    def damage(self, data: Data, path: tuple[int, ...]) -> Data:
        """Gives the part at the path a wrong shape, as a decoder must notice."""
        parts = list(parts_of(data))
        if path:
            parts[path[0]] = self.damage(parts[path[0]], path[1:])
            return with_parts(data, parts)
        wrong: list[Data] = [self.random.choice([0, b"", (), Map(), Constr(0)])]
        if isinstance(data, Constr):
            wrong += [Constr(data.tag ^ 1, data.fields), Constr(data.tag + 9, data.fields)]
        if not isinstance(data, int | bytes | Map):
            wrong += [with_parts(data, parts[:-1]), with_parts(data, [*parts, 0])]
        return self.random.choice(wrong)

    def complete(self, call: Call) -> Call:
        """Tests pass stand-ins for what a handler ignores. This makes real ones."""
        if self.part_schemas(CONTEXT, call.context) is None:
            return Call(call.parameters, self.invent().context)
        transaction, redeemer, purpose = call.context.fields
        assert isinstance(purpose, Constr)
        if self.part_schemas(TRANSACTION, transaction) is None:
            transaction = self.fresh(TRANSACTION)
        at = len(PURPOSES[purpose.tag]) - 1
        schema, fields = PURPOSES[purpose.tag][at], list(purpose.fields)
        if self.part_schemas(schema, fields[at]) is None and not (
            schema is HASH_28 and isinstance(fields[at], bytes)
        ):
            fields[at] = self.fresh(schema)
        return Call(
            call.parameters, Constr(0, (transaction, redeemer, with_parts(purpose, fields)))
        )

    def user_schema(self, purpose: Constr, name: str) -> Schema:
        """That of the handler's `datum` or `redeemer`."""
        handler = self.handlers.get(HANDLERS[purpose.tag], {})
        schema: Schema = handler.get(name, {}).get("schema", ANY)
        return schema

    def purpose(self, tag: int) -> Constr:
        fields = [self.fresh(schema) for schema in PURPOSES[tag]]
        if HANDLERS[tag] == "spend":
            fields.append(self.fresh(option(self.user_schema(Constr(tag), "datum"))))
        return Constr(tag, tuple(fields))

    def invent(self) -> Call:
        """A call from the schemas alone."""
        name, handler = self.random.choice(list(self.handlers.items()))
        parameters = tuple(self.fresh(each["schema"]) for each in handler.get("parameters", []))
        self.learn(parameters)
        purpose = self.purpose(
            HANDLERS.index(self.random.choice(HANDLERS) if name == "else" else name)
        )
        redeemer = self.fresh(self.user_schema(purpose, "redeemer"))
        return Call(parameters, Constr(0, (self.fresh(TRANSACTION), redeemer, purpose)))

    def mutate_call(self, call: Call) -> Call:
        transaction, redeemer, purpose = call.context.fields
        assert isinstance(purpose, Constr)
        datum = parts_of(purpose.fields[1]) if HANDLERS[purpose.tag] == "spend" else ()
        [target] = self.random.choices(
            ["transaction", "redeemer", "datum", "purpose"], [55, 25, 15 * len(datum), 5]
        )
        if target == "transaction":
            transaction = self.mutate(TRANSACTION, transaction)
        elif target == "purpose" and self.random.random() < 0.5:
            purpose = self.purpose(self.random.randrange(len(HANDLERS)))
        elif target == "purpose":
            at = len(PURPOSES[purpose.tag]) - 1
            subject = self.mutate(PURPOSES[purpose.tag][at], purpose.fields[at])
            rest = (
                purpose.fields[at + 1 :]
                if self.random.random() < 0.7 or not datum
                else (Constr(1),)
            )
            purpose = Constr(purpose.tag, (*purpose.fields[:at], subject, *rest))
        else:
            old = redeemer if target == "redeemer" else datum[0]
            schema = self.user_schema(purpose, target) if self.random.random() < 0.5 else ANY
            new = self.mutate(schema, old)
            transaction = self.echo(transaction, target, old, new)
            if target == "redeemer":
                redeemer = new
            else:
                purpose = Constr(purpose.tag, (purpose.fields[0], Constr(0, (new,))))
        return Call(call.parameters, Constr(0, (transaction, redeemer, purpose)))

    def echo(self, transaction: Data, target: str, old: Data, new: Data) -> Data:
        """The transaction repeats a redeemer, and an inline datum: at times in outputs too."""
        fields = list(parts_of(transaction))
        inputs, outputs, redeemers = 0, 2, 9
        if target == "redeemer":
            parts = parts_of(fields[redeemers])
            changed = [new if at % 2 and part == old else part for at, part in enumerate(parts)]
            fields[redeemers] = with_parts(Map(), changed)
        else:
            for at in (inputs, outputs) if self.random.random() < 0.5 else (inputs,):
                fields[at] = substitute(fields[at], Constr(2, (old,)), Constr(2, (new,)))
        return with_parts(transaction, fields)
