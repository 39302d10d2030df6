"""Makes random well-typed Aiken programs, each a function to Int with helpers of its own."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

LIBRARY = """\
use aiken/builtin

pub type Colour { Red Green Blue }
pub type Shape { Dot Line(Int) Box { wide: Int, label: ByteArray } Tinted(Colour, Bool) }
pub type Tree { Leaf Node(Tree, Int, Tree) }
pub type Account { id: Int, owner: ByteArray, limit: Option<Int>, log: List<Int> }
pub type Coded {
  @tag(5)
  Five(Int)
  @tag(130)
  Far
}
@list
pub type Row { left: Int, right: Bool }
pub opaque type Metres { length: Int }

pub fn map(xs: List<a>, f: fn(a) -> b) -> List<b> {
  when xs is { [] -> [] [x, ..rest] -> [f(x), ..map(rest, f)] }
}
pub fn filter(xs: List<a>, f: fn(a) -> Bool) -> List<a> {
  when xs is {
    [] -> []
    [x, ..rest] -> if f(x) { [x, ..filter(rest, f)] } else { filter(rest, f) }
  }
}
pub fn foldl(xs: List<a>, zero: b, f: fn(a, b) -> b) -> b {
  when xs is { [] -> zero [x, ..rest] -> foldl(rest, f(x, zero), f) }
}
pub fn foldr(xs: List<a>, zero: b, f: fn(a, b) -> b) -> b {
  when xs is { [] -> zero [x, ..rest] -> f(x, foldr(rest, zero, f)) }
}
pub fn find(xs: List<a>, f: fn(a) -> Bool) -> Option<a> {
  when xs is { [] -> None [x, ..rest] -> if f(x) { Some(x) } else { find(rest, f) } }
}
pub fn any(xs: List<a>, f: fn(a) -> Bool) -> Bool {
  when xs is { [] -> False [x, ..rest] -> f(x) || any(rest, f) }
}
pub fn all(xs: List<a>, f: fn(a) -> Bool) -> Bool {
  when xs is { [] -> True [x, ..rest] -> f(x) && all(rest, f) }
}
pub fn or_else(option: Option<a>, default: a) -> a {
  when option is { None -> default Some(x) -> x }
}
pub fn then(option: Option<a>, f: fn(a) -> Option<b>) -> Option<b> {
  when option is { None -> None Some(x) -> f(x) }
}
pub fn twice(f: fn(a) -> a, x: a) -> a { f(f(x)) }
pub fn ping(n: Int, x: a, f: fn(a) -> a) -> a { if n <= 0 { x } else { pong(n - 1, f(x), f) } }
pub fn pong(n: Int, x: a, f: fn(a) -> a) -> a { if n <= 0 { f(x) } else { ping(n - 2, x, f) } }
pub fn weigh(tree: Tree) -> Int {
  when tree is { Leaf -> 1 Node(a, n, b) -> weigh(a) * 3 + n + weigh(b) * 5 }
}
pub fn digest(data: Data) -> Int {
  builtin.bytearray_to_integer(True, builtin.serialise_data(data)) % 1000003
}
pub fn report(n: Int) -> Bool {
  builtin.debug(builtin.decode_utf8(from_int(n, "")), True)
}
"""


@dataclass(frozen=True)
class Type:
    name: str
    arguments: tuple["Type", ...] = ()

    def __str__(self) -> str:
        parts = [str(each) for each in self.arguments]
        if self.name == "fn":
            return f"fn({', '.join(parts[:-1])}) -> {parts[-1]}"
        if self.name == "Tuple":
            return f"({', '.join(parts)})"
        return f"{self.name}<{', '.join(parts)}>" if parts else self.name

    def mentions(self, name: str) -> bool:
        return self.name == name or any(each.mentions(name) for each in self.arguments)


def list_of(item: Type) -> Type:
    return Type("List", (item,))


def option_of(item: Type) -> Type:
    return Type("Option", (item,))


def function(*types: Type) -> Type:
    return Type("fn", types)


INT, BOOL, BYTES, DATA, TREE = map(Type, ["Int", "Bool", "ByteArray", "Data", "Tree"])
# Each constructor as a format, with the types of its fields.
Variant = tuple[str, list[Type]]
DECLARED: dict[str, list[Variant]] = {
    "Bool": [("False", []), ("True", [])],
    "Colour": [("Red", []), ("Green", []), ("Blue", [])],
    "Shape": [
        ("Dot", []),
        ("Line({})", [INT]),
        ("Box {{ wide: {}, label: {} }}", [INT, BYTES]),
        ("Tinted({}, {})", [Type("Colour"), BOOL]),
    ],
    "Tree": [("Leaf", []), ("Node({}, {}, {})", [TREE, INT, TREE])],
    "Account": [("Account({}, {}, {}, {})", [INT, BYTES, option_of(INT), list_of(INT)])],
    "Coded": [("Far", []), ("Five({})", [INT])],
    "Row": [("Row({}, {})", [INT, BOOL])],
    "Metres": [("Metres({})", [INT])],
}
LABELS = {
    "Account": ["id", "owner", "limit", "log"],
    "Row": ["left", "right"],
    "Tuple": ["1st", "2nd", "3rd"],
    "Pair": ["1st", "2nd"],
}
Scope = list[tuple[str, Type]]


def variants_of(kind: Type) -> list[Variant]:
    """The simplest comes first."""
    parts = list(kind.arguments)
    match kind.name:
        case "Option":
            return [("None", []), ("Some({})", parts)]
        case "List":
            return [("[]", []), ("[{}, ..{}]", [parts[0], kind])]
        case "Pair":
            return [("Pair({}, {})", parts)]
        case "Tuple":
            return [(f"({', '.join(['{}'] * len(parts))})", parts)]
    return DECLARED.get(kind.name, [])


class Program:
    """`text` defines helpers, and `call` is an Int that uses them."""

    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.names = 0
        self.risk = self.random.choice([0.0, 0.1, 0.3, 1.0])
        self.traces = self.random.random() < 0.4
        self.types = [INT, BOOL] + [self.new_type(2) for _ in range(3)]
        self.functions: Scope = []
        self.text = "".join(self.define(f"f{seed}_{n}") for n in range(self.random.randrange(4)))
        scope = [(self.name(), self.some_type()) for _ in range(3)]
        checksums = " + ".join(self.checksum(self.some_type(), scope, 4) for _ in range(2))
        self.text += f"fn main{seed}({self.parameters(scope)}) -> Int {{\n{checksums}\n}}\n"
        self.call = f"main{seed}({', '.join(self.value(kind, [], 2) for _, kind in scope)})"

    def name(self) -> str:
        self.names += 1
        return f"v{self.names}"

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def new_type(self, depth: int) -> Type:
        if depth == 0 or self.chance(0.4):
            return Type(self.random.choice(["Int", "Int", "ByteArray", "Data", *DECLARED]))
        name = self.random.choice(["Option", "List", "List", "Pair", "Tuple"])
        count = {"Pair": 2, "Tuple": self.random.choice([2, 3])}.get(name, 1)
        return Type(name, tuple(self.new_type(depth - 1) for _ in range(count)))

    def some_type(self) -> Type:
        return self.random.choice(self.types)

    @staticmethod
    def parameters(scope: Scope) -> str:
        return ", ".join(f"{name}: {kind}" for name, kind in scope)

    def define(self, name: str) -> str:
        """One that recurs counts down its first parameter."""
        scope = [(self.name(), self.some_type()) for _ in range(self.random.randrange(4))]
        if self.chance(0.3):
            scope.append((self.name(), function(self.some_type(), self.some_type())))
        result = self.some_type()
        body = self.expression(result, scope, 3)
        if self.chance(0.35):
            passed = [v if self.chance(0.5) else self.expression(t, scope, 1) for v, t in scope]
            again = f"{name}({', '.join(['(fuel - 1) % 4', *passed])})"
            scope = [("fuel", INT), *scope]
            step = self.expression(result, [*scope, (again, result), (again, result)], 2)
            body = f"if fuel <= 0 {{\n{body}\n}} else {{\n{step}\n}}"
        self.functions.append((name, function(*(kind for _, kind in scope), result)))
        return f"fn {name}({self.parameters(scope)}) -> {result} {{\n{body}\n}}\n"

    def fold(self, text: str, kind: Type) -> str:
        """An Int that depends on all of the value, without making Data of it."""
        if kind.name == "List":
            item, total = self.name(), self.name()
            step = f"{total} * 7 + {self.fold(item, kind.arguments[0])}"
            return f"foldl({text}, 1, fn({item}: {kind.arguments[0]}, {total}) {{ {step} }})"
        if kind in (INT, TREE, BYTES, DATA):
            return {INT: "{}", TREE: "weigh({})"}.get(kind, "digest({})").format(text)
        clauses = ""
        for index, (form, fields) in enumerate(variants_of(kind)):
            names = [self.name() for _ in fields]
            terms = [
                f"{self.fold(v, t)} * {at + 2}"
                for at, (v, t) in enumerate(zip(names, fields, strict=True))
            ]
            clauses += f"{form.format(*names)} -> {' + '.join([str(index), *terms])}\n"
        return f"{{\nwhen {text} is {{\n{clauses}}}\n}}"

    def checksum(self, kind: Type, scope: Scope, depth: int) -> str:
        return self.fold(self.expression(kind, scope, depth), kind)

    def typed(self, kind: Type, text: str) -> str:
        name = self.name()
        return f"{{\nlet {name}: {kind} = {text}\n{name}\n}}"

    def value(self, kind: Type, scope: Scope, depth: int) -> str:
        """A literal or a construction."""
        if kind == INT:
            return self.random.choice(["0", "1", "1", "2", "3", "7", "(-2)", str(2**70)])
        if kind == BYTES:
            return self.random.choice(['""', '"a"', '"ab"', '#"ff00"'])
        if kind == DATA:
            inner = self.random.choice([each for each in self.types if not each.mentions("Data")])
            return self.typed(DATA, self.expression(inner, scope, depth - 1))
        if kind.name == "fn":
            added = [(self.name(), each) for each in kind.arguments[:-1]]
            body = self.expression(kind.arguments[-1], scope + added, depth - 1)
            return f"fn({self.parameters(added)}) -> {kind.arguments[-1]} {{\n{body}\n}}"
        variants = variants_of(kind)
        if kind.name == "List" and depth > 0 and self.chance(0.6):
            count = self.random.randrange(1, 4)
            variants = [(f"[{', '.join(['{}'] * count)}]", [kind.arguments[0]] * count)]
        form, fields = self.random.choice(variants) if depth > 0 or kind == BOOL else variants[0]
        text = form.format(*(self.expression(each, scope, depth - 1) for each in fields))
        return self.typed(kind, text) if kind.arguments and not fields else text

    def pattern(self, kind: Type, bound: Scope, depth: int) -> str:
        """One that always matches."""
        variants = variants_of(kind)
        if len(variants) == 1 and depth > 0 and self.chance(0.6):
            return self.variant_pattern(variants[0], bound, depth)
        if self.chance(0.25):
            return "_"
        bound.append((self.name(), kind))
        return bound[-1][0]

    def variant_pattern(self, variant: Variant, bound: Scope, depth: int) -> str:
        return variant[0].format(*(self.pattern(each, bound, depth - 1) for each in variant[1]))

    def narrow_pattern(self, kind: Type, bound: Scope) -> str | None:
        """One that does not always match."""
        if kind in (INT, BYTES):
            return self.random.choice(["0", "1", "2"] if kind == INT else ['""', '"a"'])
        if kind.name == "List" and self.chance(0.5):
            items = [self.pattern(kind.arguments[0], bound, 1) for _ in range(2)]
            return f"[{items[0]}, {items[1]}{self.random.choice(['', ', ..'])}]"
        variants = variants_of(kind)
        if len(variants) < 2:
            return None
        return self.variant_pattern(self.random.choice(variants), bound, 2)

    def when(self, kind: Type, scope: Scope, depth: int) -> str:
        subject = self.some_type()
        variants = self.random.sample(variants_of(subject), len(variants_of(subject)))
        clauses: list[tuple[str, Scope]] = []
        if len(variants) < 2 or self.chance(0.25):
            subject = Type("Tuple", (subject, self.some_type()))
            for index, part in enumerate(subject.arguments):
                bound: Scope = []
                if pattern := self.narrow_pattern(part, bound):
                    clauses.append((["({}, _)", "(_, {})"][index].format(pattern), bound))
            clauses.append(("_", []))
        else:
            kept = self.random.randint(1, len(variants))
            for variant in variants[:kept]:
                bound = []
                clauses.append((self.variant_pattern(variant, bound, 2), bound))
            clauses += [("_", [])] * (kept < len(variants))
        arms = "".join(
            f"{pattern} -> {self.branch(kind, scope + bound, depth - 1)}\n"
            for pattern, bound in clauses
        )
        return f"{{\nwhen {self.expression(subject, scope, depth - 1)} is {{\n{arms}}}\n}}"

    def branch(self, kind: Type, scope: Scope, depth: int) -> str:
        if self.chance(0.1 * self.risk):
            return self.typed(kind, "{ fail }")
        return self.expression(kind, scope, depth)

    def choice(self, kind: Type, scope: Scope, depth: int) -> str:
        bound: Scope = []
        condition = f"({self.expression(BOOL, scope, depth - 1)})"
        target = self.some_type()
        if self.chance(0.2) and target != DATA and not target.mentions("Metres"):
            bound.append((self.name(), target))
            condition = f"({self.expression(DATA, scope, depth - 1)}) is {bound[0][0]}: {target}"
        yes, no = self.branch(kind, scope + bound, depth - 1), self.branch(kind, scope, depth - 1)
        return f"{{\nif {condition} {{\n{yes}\n}} else {{\n{no}\n}}\n}}"

    def statement(self, scope: Scope, bound: Scope, depth: int) -> str:
        kind = self.some_type()
        if self.traces and self.chance(0.35):
            # The builtin speaks even at the silent level, where failed guards do not.
            forms = ['trace @"{}": 1', 'let Void = builtin.debug(@"{}", Void)']
            return self.random.choice(forms).format(self.name())
        if self.chance(0.15):
            kind = function(*(self.some_type() for _ in range(self.random.randint(1, 3))))
            bound.append((self.name(), kind))
            return f"let {bound[0][0]} = {self.expression(kind, scope, depth)}"
        if self.chance(0.2 * self.risk):
            either = [self.expression(BOOL, scope, depth) for _ in range(2)]
            return f"expect True = {either[0]} {self.random.choice(['||', '||', '&&'])} {either[1]}"
        value = self.expression(kind, scope, depth)
        if self.chance(0.2) and kind != DATA and not kind.mentions("Metres"):
            is_risky = self.chance(0.3 * self.risk)
            data = self.expression(DATA, scope, depth) if is_risky else self.typed(DATA, value)
            return f"expect {self.pattern(kind, bound, 2)}: {kind} = {data}"
        if self.chance(0.3 * self.risk) and (pattern := self.narrow_pattern(kind, bound)):
            return f"expect {pattern} = {value}"
        return f"let {self.pattern(kind, bound, 2)} = {value}"

    def block(self, kind: Type, scope: Scope, depth: int) -> str:
        lines = []
        for _ in range(self.random.randint(1, 3)):
            bound: Scope = []
            lines.append(self.statement(scope, bound, depth - 1))
            scope = scope + bound * 3
        return "{\n" + "\n".join([*lines, self.expression(kind, scope, depth - 1)]) + "\n}"

    def applications(self, kind: Type, scope: Scope) -> list[Variant]:
        """The operators and functions that give this type, with the types that they take."""
        other = self.some_type()
        test, step = function(other, BOOL), function(kind, kind)
        found: list[Variant] = [
            (f"{name}({', '.join(['{}'] * (len(each.arguments) - 1))})", list(each.arguments[:-1]))
            for name, each in (scope + self.functions) * 3
            if each.name == "fn" and each.arguments[-1] == kind
        ]
        fold = self.random.choice(["foldl", "foldr"])
        found += [
            (fold + "({}, {}, {})", [list_of(other), kind, function(other, kind, kind)]),
            ("or_else({}, {})", [option_of(kind), kind]),
            self.random.choice(
                [("twice({}, {})", [step, kind]), ("ping(4, {}, {})", [kind, step])]
            ),
        ]
        for owner in self.types:
            labels = zip(
                LABELS.get(owner.name, []), (variants_of(owner) or [("", [])])[0][1], strict=False
            )
            found += [(f"identity({{}}).{label}", [owner]) for label, t in labels if t == kind]
        part = kind.arguments[0] if kind.arguments else INT
        return found + {
            "Int": [(f"({{}} {sign} {{}})", [INT, INT]) for sign in "+-+"]
            + [("({} * {} % 1009)", [INT, INT]), ("builtin.length_of_bytearray({})", [BYTES])]
            + [(f"({{}} {sign} {{}})", [INT, INT]) for sign in "/%" if self.chance(self.risk / 2)],
            "Bool": [(f"({{}} {sign} {{}})", [other, other]) for sign in ("==", "!=")]
            + [(f"({{}} {self.random.choice(['<', '<=', '>', '>='])} {{}})", [INT, INT])]
            + [("({} && {})", [BOOL, BOOL]), ("({} || {})", [BOOL, BOOL]), ("(!{})", [BOOL])]
            + [(self.random.choice(["any", "all"]) + "({}, {})", [list_of(other), test])],
            "ByteArray": [("builtin.slice_bytearray(1, 2, {})", [BYTES])],
            "List": [
                ("map({}, {})", [list_of(other), function(other, part)]),
                ("filter({}, {})", [kind, function(part, BOOL)]),
            ],
            "Option": [
                ("find({}, {})", [list_of(part), function(part, BOOL)]),
                ("then({}, {})", [option_of(other), function(other, kind)]),
            ],
            "Account": [("Account {{ ..identity({}), owner: {} }}", [kind, BYTES])],
            "Row": [("Row {{ ..identity({}), left: {} }}", [kind, INT])],
        }.get(kind.name, [])

    def application(self, kind: Type, scope: Scope, depth: int) -> str:
        form, types = self.random.choice(self.applications(kind, scope))
        return form.format(*(self.expression(each, scope, depth - 1) for each in types))

    def expression(self, kind: Type, scope: Scope, depth: int) -> str:
        known = [name for name, each in scope + self.functions if each == kind]
        if known and self.chance(0.85 if depth <= 0 else 0.25):
            return self.random.choice(known)
        if depth <= 0 or kind.name == "fn":
            return self.value(kind, scope, depth + (kind.name == "fn" and depth >= 0))
        makers: list[Callable[[Type, Scope, int], str]] = [
            self.value,
            self.application,
            self.block,
            self.when,
            self.choice,
        ]
        return self.random.choices(makers, [3, 5, 3, 2, 2])[0](kind, scope, depth)
