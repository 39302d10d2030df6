"""Random well-typed operators, run by the kernels, by the interpreter and by NumPy.

    python tests/field/random_programs.py FIRST_SEED COUNT

NumPy computes every value on one padded grid of three axes. It also carries each demand back from
the outputs as a mask, which gives scans their levels and lets every input be as small as it may be.
Some inputs are then made one index smaller still, and the call must be refused.
"""

import importlib.util
import random
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import tercet.field as gtx

PAD = 6
NEIGHBOURS = 3
AXIS = {"X": 0, "Y": 1, "Cell": 0, "Edge": 0, "K": 2}
TABLES = {"E2C": ("Edge", "Cell"), "C2E": ("Cell", "Edge"), "C2C": ("Cell", "Cell")}
COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
COMPARISONS |= {"==": np.equal, "!=": np.not_equal}
HEADER = """\
import tercet.field as gtx
from tercet.field import abs, astype, broadcast, float32, float64, int32, max_over, maximum
from tercet.field import min_over, minimum, neighbor_sum, sqrt, where
from tercet.field.experimental import as_offset, concat_where

X, Y, Cell, Edge = map(gtx.Dimension, ["X", "Y", "Cell", "Edge"])
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))
"""
for tag, (origin, target) in TABLES.items():
    HEADER += f'{tag}Dim = gtx.Dimension("{tag}", kind=gtx.DimensionKind.LOCAL)\n'
    HEADER += f'{tag} = gtx.FieldOffset("{tag}", source={target}, target=({origin}, {tag}Dim))\n'

FORMULAS = [
    ("{0} + {1}", lambda a, b, real: a + b),
    ("{0} - {1} * real(0.5)", lambda a, b, real: a - b * real(0.5)),
    ("{0} * minimum(abs({1}), real(2.0))", lambda a, b, real: a * np.minimum(abs(b), real(2))),
    ("{0} / (real(1.0) + sqrt(abs({1})))", lambda a, b, real: a / (1 + np.sqrt(abs(b)))),
    ("maximum(-{0}, {1})", lambda a, b, real: np.maximum(-a, b)),
    ("where({0} < {1}, {0}, -{1})", lambda a, b, real: np.where(a < b, a, -b)),
    (
        "{0} + astype(astype({1} * real(4.0), int32) % 3, real)",
        lambda a, b, real: a + ((b * 4).astype(np.int32) % 3).astype(real),
    ),
    (
        "astype(astype({0}, float32) + astype({1}, float32), real)",
        lambda a, b, real: (a.astype(np.float32) + b.astype(np.float32)).astype(real),
    ),
    (  # dear enough to be stored when it is used twice
        "{0} / (real(2.0) + abs({1})) / (real(1.0) + sqrt(abs({0})))"
        " / (real(1.0) + sqrt(abs({1})))",
        lambda a, b, real: a / (2 + abs(b)) / (1 + np.sqrt(abs(a))) / (1 + np.sqrt(abs(b))),
    ),
]


@dataclass(eq=False)
class Value:
    name: str
    dims: list
    operands: list
    compute: Callable  # from the operands' arrays, and this value
    needs: Callable  # from this value's demand, those of its operands
    reach: int = 0
    has_scan: bool = False
    is_loose: bool = False  # reached through as_offset, so it gets the whole grid
    demand: np.ndarray = None
    array: np.ndarray = None


@dataclass
class Program:
    seed: int
    values: list = field(default_factory=list)
    inputs: list = field(default_factory=list)
    arguments: dict = field(default_factory=dict)  # other than `inputs`: (annotation, value)
    lines: list = field(default_factory=list)
    scans: list = field(default_factory=list)

    def __post_init__(self):
        self.random = rng = random.Random(self.seed)
        self.numbers = np.random.default_rng(self.seed)
        self.real = rng.choice([np.float64, np.float64, np.float32])
        self.is_mesh = rng.random() < 0.5
        self.sizes = [rng.randint(1, 37), 1 if self.is_mesh else rng.randint(1, 9)]
        self.sizes.append(rng.randint(1, 21))
        self.pads = [0, 0, PAD] if self.is_mesh else [PAD] * 3
        self.origins = [rng.choice([0, 0, -5, 1000]) for _ in range(3)]
        self.shape = [size + 2 * pad for size, pad in zip(self.sizes, self.pads, strict=True)]
        self.order = rng.choice(["C", "C", "F", "F", "mixed"])
        self.tables = {tag: self.random_table() for tag in TABLES if self.is_mesh}

        shapes = [["Cell", "K"], ["Edge", "K"]] if self.is_mesh else [["X", "Y", "K"]] * 2
        for dims in [*shapes, rng.choice(shapes), rng.choice(shapes)[:-1], ["K"]]:
            self.add_input(dims, self.numbers.uniform(-2, 2, self.shape).astype(self.real))
        steps = [self.formula] * 5 + [self.shift] * 2 + [self.difference] * 3
        steps += [self.concat_where] * 2 + [self.scan, self.branch, self.as_offset]
        steps += [self.neighbour, self.reduction] * 2 * self.is_mesh
        for _ in range(rng.randint(2, 22)):
            rng.choice(steps)()
        self.outputs = [self.pick() for _ in range(rng.randint(0, 2))] + [self.values[-1]]

    # Building.

    def random_table(self):
        """The first column is always there, so that it may be selected."""
        table = self.numbers.integers(0, self.sizes[0], (self.sizes[0], NEIGHBOURS))
        if self.random.random() < 0.5:
            table[:, 1:][self.numbers.random(table[:, 1:].shape) < 0.3] = -1
        return table

    def annotation(self, dims, dtype="real"):
        return f"gtx.Field[gtx.Dims[{', '.join(dims)}], {dtype}]"

    def add_input(self, dims, array):
        array = np.broadcast_to(array[self.collapsed(dims, slice(0, 1))], self.shape)
        value = Value(f"in{len(self.inputs)}", dims, [], lambda _: array, lambda _: [])
        self.inputs.append(value)
        if array.dtype == self.real:
            self.values.append(value)
        return value

    def collapsed(self, dims, absent):
        axes = [AXIS[dim] for dim in dims]
        return tuple(slice(None) if axis in axes else absent for axis in range(3))

    def add_argument(self, annotation, value):
        name = f"argument{len(self.arguments)}"
        self.arguments[name] = (annotation, value)
        return name

    def add(self, text, dims, operands, compute, needs=None, reach=0):
        value = Value(f"v{len(self.values)}", dims, operands, compute, needs)
        value.needs = needs or (lambda demand: [demand] * len(operands))
        value.reach = reach + max(operand.reach for operand in operands)
        value.has_scan = any(operand.has_scan for operand in operands)
        self.values.append(value)
        self.lines.append(f"{value.name} = {text}")
        return value

    def pick(self, accept=lambda value: True):
        choices = [value for value in self.values if accept(value)]
        return choices[-1 - int(len(choices) * self.random.random() ** 2.5)] if choices else None

    def pick_pair(self, accept=lambda value: True):
        a = self.pick(accept)
        b = self.pick(lambda value: not {"Cell", "Edge"} <= {*a.dims, *value.dims})
        return a, b, sorted({*a.dims, *b.dims}, key=AXIS.get)

    def formula(self):
        a, b, dims = self.pick_pair()
        text, function = self.random.choice(FORMULAS)
        self.add(
            text.format(a.name, b.name), dims, [a, b], lambda a, b, _: function(a, b, self.real)
        )

    def shift(self, a=None):
        a = a or self.pick()
        dims = [dim for dim in a.dims if self.pads[AXIS[dim]]]
        amount = self.random.choice([-2, -1, -1, 1, 1, 2])
        if not dims or a.reach + abs(amount) > PAD:
            return a
        dim = self.random.choice(dims)
        return self.add(
            f"{a.name}({dim} {'+' if amount > 0 else '-'} {abs(amount)})",
            a.dims,
            [a],
            lambda a, _: np.roll(a, -amount, AXIS[dim]),
            lambda demand: [np.roll(demand, amount, AXIS[dim])],
            abs(amount),
        )

    def difference(self):
        a = self.pick()
        b, c = self.shift(a), self.shift(a)
        text = f"{b.name} + {c.name} - {a.name}"
        self.add(text, a.dims, [a, b, c], lambda a, b, c, _: b + c - a)

    def branch(self):
        a = self.pick()
        b, holds = self.pick(lambda value: value.dims == a.dims), self.random.random() < 0.5
        self.add(
            f"{a.name} if {self.add_argument('bool', holds)} else {b.name}",
            a.dims,
            [a, b],
            lambda a, b, _: a if holds else b,
            lambda demand: [demand & holds, demand & (not holds)],
        )

    def condition(self, dims, depth=0):
        if depth < 2 and self.random.random() < 0.3:
            (left, first), (right, second) = (self.condition(dims, depth + 1) for _ in range(2))
            if self.random.random() < 0.5:
                return f"({left}) & ({right})", first & second
            return f"({left}) | ({right})", first | second
        dim, symbol = self.random.choice(dims), self.random.choice(list(COMPARISONS))
        axis = AXIS[dim]
        cut = self.origins[axis] + self.random.randint(-1, self.sizes[axis])
        bound = self.random.choice([str(cut), self.add_argument("int32", np.int32(cut))])
        indices = np.indices(self.shape)[axis] - self.pads[axis] + self.origins[axis]
        if self.random.random() < 0.5:
            return f"{dim} {symbol} {bound}", COMPARISONS[symbol](indices, cut)
        return f"{bound} {symbol} {dim}", COMPARISONS[symbol](cut, indices)

    def concat_where(self):
        a, b, dims = self.pick_pair()
        text, mask = self.condition(dims)
        self.add(
            f"concat_where({text}, {a.name}, {b.name})",
            dims,
            [a, b],
            lambda a, b, _: np.where(mask, a, b),
            lambda demand: [demand & mask, demand & ~mask],
        )

    def scan(self):
        a, b, dims = self.pick_pair(lambda value: "K" in value.dims)
        forward, kept, name = self.random.random() < 0.5, self.random.randrange(2), len(self.scans)
        self.scans.append(
            f"@gtx.scan_operator(axis=K, forward={forward}, init=(real(1.0), real(-2.0)))\n"
            f"def scan{name}(state: tuple[real, real], a: real, b: real) -> tuple[real, real]:\n"
            "    first = state[0] * real(0.5) + a\n"
            "    return first, first - state[1] if b > real(0.0) else b\n"
        )

        def levels(demand):
            needed = np.flatnonzero(demand.any(axis=(0, 1)))
            return range(needed[0], needed[-1] + 1) if len(needed) else range(0)

        def compute(a, b, value):
            result, state = np.zeros_like(a), (self.real(1), self.real(-2))
            for k in levels(value.demand)[:: 1 if forward else -1]:
                first = state[0] * self.real(0.5) + a[..., k]
                state = first, np.where(b[..., k] > 0, first - state[1], b[..., k])
                result[..., k] = state[kept]
            return result

        def needs(demand):
            within = np.isin(np.arange(self.shape[2]), levels(demand))
            return [demand.any(axis=2, keepdims=True) & within] * 2

        text = f"scan{name}({a.name}, {b.name})[{kept}]"
        self.add(text, dims, [a, b], compute, needs).has_scan = True

    def as_offset(self):
        a = self.pick(lambda value: "K" in value.dims and not value.has_scan and value.reach < PAD)
        amounts = self.add_input(a.dims, self.numbers.integers(-1, 2, self.shape, np.int32))

        def compute(a, amounts, _):
            levels = np.clip(np.arange(self.shape[2]) + amounts, 0, self.shape[2] - 1)
            return np.take_along_axis(a, levels, axis=2)

        def needs(demand):
            a.is_loose |= demand.any()
            return [np.zeros_like(demand), demand]

        self.add(
            f"{a.name}(as_offset(Koff, {amounts.name}))", a.dims, [a, amounts], compute, needs, 1
        )

    def pick_through_table(self):
        tag = self.random.choice(list(TABLES))
        origin, target = TABLES[tag]
        a = self.pick(lambda value: target in value.dims)
        return tag, a, [origin, *a.dims[1:]]

    def gathered(self, demand, table):
        result = np.zeros_like(demand)
        for column in table.T:
            np.logical_or.at(result, column[column >= 0], demand[column >= 0])
        return [result]

    def neighbour(self):
        tag, a, dims = self.pick_through_table()
        table = self.tables[tag]
        column = self.random.choice([n for n in range(NEIGHBOURS) if (table[:, n] >= 0).all()])
        self.add(
            self.random.choice(
                [f"{a.name}({tag}[{column}])", f"{a.name}({tag})[{tag}Dim({column})]"]
            ),
            dims,
            [a],
            lambda a, _: a[table[:, column]],
            lambda demand: self.gathered(demand, table[:, [column]]),
        )

    def reduction(self):
        tag, a, dims = self.pick_through_table()
        table = self.tables[tag]
        name, combine = self.random.choice(
            [("neighbor_sum", np.add), ("max_over", np.maximum), ("min_over", np.minimum)]
        )
        weights = self.numbers.uniform(-1, 1, table.shape).astype(self.real)
        sparse = [dims[0], f"{tag}Dim"]
        argument = self.add_argument(self.annotation(sparse), (sparse, weights))

        def compute(a, _):
            terms = [a[table[:, n]] * weights[:, n, None, None] for n in range(NEIGHBOURS)]
            total = terms[0]
            for n in range(1, NEIGHBOURS):
                total = np.where(table[:, n, None, None] >= 0, combine(total, terms[n]), total)
            return total

        text = f"{name}({a.name}({tag}) * {argument}, axis={tag}Dim)"
        self.add(text, dims, [a], compute, lambda demand: self.gathered(demand, table))

    def source(self):
        dtypes = {value: "real" if value in self.values else "int32" for value in self.inputs}
        parameters = [f"{v.name}: {self.annotation(v.dims, dtypes[v])}" for v in self.inputs]
        parameters += [f"{name}: {annotation}" for name, (annotation, _) in self.arguments.items()]
        results = "".join(f"{value.name}, " for value in self.outputs)
        body = "".join(f"    {line}\n" for line in [*self.lines, f"return ({results})"])
        operator = f"@gtx.field_operator\ndef operator({', '.join(parameters)}):\n{body}"
        return "\n".join([HEADER, f"real = {self.real.__name__}", *self.scans, operator])

    # NumPy's answer.

    def random_box(self):
        ends = [sorted(self.random.randint(0, size) for _ in range(2)) for size in self.sizes]
        return tuple(
            slice(pad, pad + size) if self.random.random() < 0.7 else slice(pad + low, pad + high)
            for pad, size, (low, high) in zip(self.pads, self.sizes, ends, strict=True)
        )

    def evaluate(self):
        values = list(dict.fromkeys([*self.inputs, *self.values]))
        for value in values:
            value.demand = np.zeros(self.shape, bool)
        whole = self.random_box()
        self.boxes = [self.random.choice([whole, self.random_box()]) for _ in self.outputs]
        for index, output in enumerate(self.outputs):
            axes = [AXIS[dim] for dim in output.dims]
            middles = [slice(pad, pad + 1) for pad in self.pads]
            self.boxes[index] = tuple(
                self.boxes[index][axis] if axis in axes else middles[axis] for axis in range(3)
            )
            output.demand[self.boxes[index]] = True
        for value in reversed(values):
            for operand, demand in zip(value.operands, value.needs(value.demand), strict=True):
                operand.demand |= demand
                operand.is_loose |= value.is_loose
        for value in values:
            value.array = value.compute(*(operand.array for operand in value.operands), value)

    # Tercet's.

    def laid_out(self, array):
        """A copy in memory of its own, in the program's order or with any strides at all."""
        if self.order != "mixed":
            return np.array(array, order=self.order)
        axes = self.random.sample(range(array.ndim), array.ndim)
        steps = [self.random.choice([1, 1, 1, -1, 2]) for _ in axes]
        shape = [array.shape[axis] * abs(step) for axis, step in zip(axes, steps, strict=True)]
        view = np.empty(shape, array.dtype)[tuple(slice(None, None, step) for step in steps)]
        view = view.transpose(np.argsort(axes))
        view[...] = array
        return view

    def domain(self, module, dims, box):
        ranges = {}
        for dim in dims:
            axis = AXIS[dim]
            shift = self.origins[axis] - self.pads[axis]
            ranges[getattr(module, dim)] = (box[axis].start + shift, box[axis].stop + shift)
        return gtx.domain(ranges)

    def part(self, array, dims, box):
        return array[box][self.collapsed(dims, 0)]

    def input_box(self, value, written):
        demand = np.ones(self.shape, bool) if value.is_loose else value.demand.copy()
        if written:
            demand[written] = True
        indices = np.nonzero(demand)
        return tuple(
            slice(int(i.min()), int(i.max()) + 1) if len(i) else slice(0, 1) for i in indices
        )

    def row_field(self, module, dims, array):
        rows = (self.origins[0], self.origins[0] + self.sizes[0])
        ranges = zip((getattr(module, dim) for dim in dims), [rows, (0, NEIGHBOURS)], strict=True)
        return gtx.domain(dict(ranges)), self.laid_out(array)

    def call(self, module, backend, aliases, too_small):
        def wrap(dims, array, box):
            values = self.laid_out(self.part(array, dims, box))
            return gtx.as_field(self.domain(module, dims, box), values, copy=False)

        fields = {}
        for value in self.inputs:
            box = list(
                self.input_box(value, self.boxes[aliases[value]] if value in aliases else None)
            )
            if value is too_small:
                axis = AXIS[self.random.choice(value.dims)]
                low = self.random.randrange(2)
                box[axis] = slice(box[axis].start + low, box[axis].stop - 1 + low)
            fields[value.name] = wrap(value.dims, value.array, tuple(box))
        for name, (_, value) in self.arguments.items():
            is_sparse = isinstance(value, tuple)
            fields[name] = (
                gtx.as_field(*self.row_field(module, *value), copy=False) if is_sparse else value
            )
        whole = tuple(slice(0, size) for size in self.shape)
        outs = [
            wrap(value.dims, np.full(self.shape, 77, self.real), whole) for value in self.outputs
        ]
        for value, index in aliases.items():
            outs[index] = fields[value.name]

        provider = {"Koff": module.K}
        for tag, table in self.tables.items():
            origin, target = TABLES[tag]
            entries = np.where(table < 0, -1 - 2000, table + self.origins[0])
            entries = entries.astype(self.random.choice([np.int32, np.int32, np.int64]))
            domain, entries = self.row_field(module, [origin, f"{tag}Dim"], entries)
            skip_value = -1 - 2000 if (table < 0).any() else None
            provider[tag] = gtx.as_connectivity(
                domain, getattr(module, target), entries, skip_value=skip_value, copy=False
            )

        pairs = list(zip(self.outputs, self.boxes, strict=True))
        domains = tuple(self.domain(module, value.dims, box) for value, box in pairs)
        expected = [gtx.as_field(out.domain, out.ndarray) for out in outs]
        operator = module.operator.with_backend(backend)
        try:
            operator(**fields, out=tuple(outs), domain=domains, offset_provider=provider)
        except Exception as error:
            if not too_small or f"`{too_small.name}` is read" not in str(error):
                raise
        else:
            assert not too_small, f"{too_small.name} was read outside its domain"
            for copy, domain, (value, box) in zip(expected, domains, pairs, strict=True):
                if 0 not in domain.shape:
                    copy[domain].ndarray[...] = self.part(value.array, value.dims, box)
        for out, copy in zip(outs, expected, strict=True):
            np.testing.assert_array_equal(out.ndarray, copy.ndarray, err_msg=backend.name)

    def check(self, folder):
        self.evaluate()
        path = Path(folder, f"program_{self.seed}.py")
        path.write_text(self.source())
        specification = importlib.util.spec_from_file_location(path.stem, path)
        module = importlib.util.module_from_spec(specification)
        specification.loader.exec_module(module)

        aliases = {}
        for index, output in enumerate(self.outputs):
            value = self.random.choice(self.inputs)
            if value in self.values and value.dims == output.dims and self.random.random() < 0.7:
                aliases[value] = index
        tight = [v for v in self.inputs if v.demand.any() and not v.is_loose and v not in aliases]
        for backend in (gtx.interpreter, gtx.cpu):
            self.call(module, backend, aliases, None)
        if tight:
            self.call(module, gtx.cpu, aliases, self.random.choice(tight))


def main(first_seed, count):
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(first_seed, first_seed + count):
            program = Program(seed)
            try:
                program.check(folder)
            except Exception as error:
                failures += 1
                print(
                    f"seed {seed}: {error!r}\n{program.source().removeprefix(HEADER)}", flush=True
                )
    print(f"{count - failures} passed, {failures} failed")
    return failures


if __name__ == "__main__":
    sys.exit(1 if main(*map(int, sys.argv[1:])) else 0)
