"""Plutus V3 script contexts: the ledger's types, and contexts from recorded calls of handlers."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from plutus_data import Constr, Data, Schema, decode

# The ledger's types as CIP-57 schemas, with a few keys of our own for their invariants.


def choice(*constructors: list[Schema]) -> Schema:
    return {"anyOf": [{"index": tag, "fields": fields} for tag, fields in enumerate(constructors)]}


def option(item: Schema) -> Schema:
    return choice([item], [])


def list_of(item: Schema, is_sorted: bool = False) -> Schema:
    return {"dataType": "list", "items": item, "sorted": is_sorted}


def map_of(keys: Schema, values: Schema, **invariants: bool) -> Schema:
    return {"dataType": "map", "keys": keys, "values": values, "sorted": True, **invariants}


def assets(amount: Schema) -> Schema:
    name = {"dataType": "bytes", "maxLength": 32}
    return map_of(HASH_28, map_of(name, amount, nonEmpty=True))


ANY: Schema = {}
NATURAL: Schema = {"dataType": "integer", "minimum": 0}
HASH_28: Schema = {"dataType": "bytes", "length": 28}
HASH_32: Schema = {"dataType": "bytes", "length": 32}
BOOL = choice([], [])
CREDENTIAL = choice([HASH_28], [HASH_28])
ADDRESS = choice([CREDENTIAL, option(choice([CREDENTIAL], [NATURAL] * 3))])
REFERENCE = choice([HASH_32, NATURAL])
VALUE = assets({"dataType": "integer", "minimum": 1}) | {"ada": True}
MINT = assets({"dataType": "integer", "nonZero": True})
OUTPUT = choice([ADDRESS, VALUE, choice([], [HASH_32], [ANY]), option(HASH_28)])
INPUTS = list_of(choice([REFERENCE, OUTPUT]), is_sorted=True)
BOUND = choice([choice([], [NATURAL], []), BOOL])
REPRESENTATIVE = choice([CREDENTIAL], [], [])
DELEGATE = choice([HASH_28], [REPRESENTATIVE], [HASH_28, REPRESENTATIVE])
NO_DEPOSIT: Schema = {"anyOf": [{"index": 1, "fields": []}]}
CERTIFICATE = choice(
    [CREDENTIAL, NO_DEPOSIT],
    [CREDENTIAL, NO_DEPOSIT],
    [CREDENTIAL, DELEGATE],
    [CREDENTIAL, DELEGATE, NATURAL],
    [CREDENTIAL, NATURAL],
    [CREDENTIAL],
    [CREDENTIAL, NATURAL],
    [HASH_28, HASH_28],
    [HASH_28, NATURAL],
    [CREDENTIAL, CREDENTIAL],
    [CREDENTIAL],
)
VOTER = choice([CREDENTIAL], [CREDENTIAL], [HASH_28])
ACTION: Schema = {
    "anyOf": [{"index": 3, "fields": [option(REFERENCE)]}, {"index": 6, "fields": []}]
}
PROPOSAL = choice([NATURAL, CREDENTIAL, ACTION])
PURPOSES = [
    [HASH_28],
    [REFERENCE],
    [CREDENTIAL],
    [NATURAL, CERTIFICATE],
    [VOTER],
    [NATURAL, PROPOSAL],
]
TRANSACTION = choice(
    [
        INPUTS,
        INPUTS,
        list_of(OUTPUT),
        NATURAL,
        MINT,
        list_of(CERTIFICATE),
        map_of(CREDENTIAL, NATURAL, scriptsFirst=True),
        choice([BOUND, BOUND]),
        list_of(HASH_28, is_sorted=True),
        map_of(choice(*PURPOSES), ANY, sorted=False),
        map_of(HASH_32, ANY),
        HASH_32,
        map_of(VOTER, map_of(REFERENCE, choice([], [], []), nonEmpty=True), sorted=False),
        list_of(PROPOSAL),
        option(NATURAL),
        option(NATURAL),
    ]
)
CONTEXT = choice([TRANSACTION, ANY, choice(PURPOSES[0], [REFERENCE, option(ANY)], *PURPOSES[2:])])
HANDLERS = ["mint", "spend", "withdraw", "publish", "vote", "propose"]


@dataclass(frozen=True)
class Call:
    """What a script is applied to."""

    parameters: tuple[Data, ...]
    context: Constr

    @property
    def arguments(self) -> tuple[Data, ...]:
        return (*self.parameters, self.context)


def context_of(handler: str, arguments: list[Any]) -> Constr:
    if handler == "else":
        context: Constr = arguments[0]
        return context
    *datum, redeemer, target, transaction = arguments
    index = [0] if handler in ("publish", "propose") else []
    purpose = Constr(HANDLERS.index(handler), (*index, target, *datum))
    return Constr(0, (transaction, redeemer, purpose))


def recorded_calls(path: Path) -> dict[str, list[Call]]:
    """The distinct calls that `check --record-handlers` wrote, by `module.validator`."""
    calls: dict[str, dict[str, Call]] = defaultdict(dict)
    for line in path.read_text(encoding="utf-8").splitlines():
        record = json.loads(line)
        validator, handler = record["title"].rsplit(".", 1)
        key = str((handler, record["parameters"], record["arguments"]))
        if key not in calls[validator]:
            parameters, arguments = (
                [decode(bytes.fromhex(each)) for each in record[name]]
                for name in ("parameters", "arguments")
            )
            calls[validator][key] = Call(tuple(parameters), context_of(handler, arguments))
    return {validator: list(distinct.values()) for validator, distinct in calls.items()}
