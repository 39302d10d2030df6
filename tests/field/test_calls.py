"""Calling from Python: arguments, domains, variants, and where the source and closure come from."""

from __future__ import annotations

import dataclasses
import linecache
import sys
import threading
import types

import numpy as np
import pytest
import tercet.field as gtx
from numpy.testing import assert_array_equal
from tercet.field import errors

I, J, Cell, Edge = map(gtx.Dimension, ["I", "J", "Cell", "Edge"])
E2CDim = gtx.Dimension("E2C", gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
Line = gtx.Field[gtx.Dims[I], float]
A = np.arange(1.0, 7.0)


@dataclasses.dataclass
class Weights:
    factor: float
    offset: float


@gtx.field_operator
def scale(a: Line, factor: float, times: gtx.int32, negate: bool) -> Line:
    return (-a if negate else a) * factor**times


@gtx.field_operator
def ahead(a: Line) -> tuple[Line, Line]:
    return a, a(I + 1)


@gtx.field_operator
def first_cell(c: gtx.Field[[Cell], float]):
    return c(E2C[0])


@gtx.program
def scale_from(a: Line, factor: float, start: gtx.int32, out: Line):
    scale(a, factor, 1, False, out=out, domain={I: (start, 6)})


def line(values=A):
    return gtx.as_field([I], values)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"a": A}, "`a` must be `Field[[I], float64]`, but is of type `ndarray`"),
        ({"a": line(A.astype(np.float32))}, "but is `Field[[I], float32]`"),
        ({"a": gtx.as_field([J], A)}, "but is `Field[[J], float64]`"),
        ({"a": gtx.as_field([gtx.Dimension("I", gtx.DimensionKind.VERTICAL)], A)}, "`a` must be"),
        ({"a": gtx.Field({I: 6}, A.astype(">f8"))}, "but is `Field[[I], >f8]`"),
        ({"a": 1.0}, "but is the `float` 1.0"),
        ({"factor": "2"}, "`factor` must be `float64`"),
        ({"factor": line()}, "`factor` must be `float64`"),
        ({"times": 1.0}, "`times` must be `int32`, but is the `float` 1.0"),
        ({"times": 2**31}, "`times` must be `int32`"),
        ({"times": np.uint64(2**64 - 1)}, "`times` must be `int32`"),
        ({"times": True}, "`times` must be `int32`"),
        ({"negate": 1}, "`negate` must be `bool`"),
        ({"colour": 1}, "has no parameter `colour`"),
        ({"out": (line(),)}, "but is a tuple of 1"),
        ({"out": gtx.Field({I: 6}, np.broadcast_to(0.0, 6))}, "read-only"),
        ({"domain": {J: (0, 1)}}, "not a dimension of `out`"),
        ({"domain": (0, 1)}, "does not fit `out`"),
    ],
)
def test_a_wrong_argument_is_refused(change, message):
    out = line(-A)
    arguments = {"a": line(), "factor": 2.0, "times": 1, "negate": False, "out": out} | change
    with pytest.raises(errors.ArgumentError) as caught:
        scale(**arguments)
    assert message in caught.value.message
    assert caught.value.location.line == scale.definition.__code__.co_firstlineno + 1
    assert_array_equal(out.asnumpy(), -A)


def test_the_number_of_arguments():
    with pytest.raises(errors.MissingArgumentError, match="'out'"):
        scale(line(), 2.0, 1, False)
    with pytest.raises(TypeError, match="takes 4 positional arguments, but was given 5"):
        scale(line(), 2.0, 1, False, line())
    with pytest.raises(TypeError, match="two values for `a`"):
        scale(line(), a=line())


def test_numbers_of_any_kind_that_fit():
    out = line()
    scale(line(), 2, np.int64(3), np.True_, out=out)
    assert_array_equal(out.asnumpy(), -8 * A)


def test_a_field_whose_array_was_replaced_is_checked_again():
    a = line()
    scale(a, 1.0, 1, False, out=line())
    a.ndarray = A[:3]
    with pytest.raises(errors.ArgumentError):
        scale(a, 1.0, 1, False, out=line())


@pytest.mark.parametrize(
    "domain",
    [
        {I: (0, 4)},
        {I: 4},
        {I: range(4)},
        {I: (None, np.int32(4))},
        gtx.domain({I: 4}),
        [(I, 4)],
        I < 4,
    ],
)
def test_ways_to_write_a_domain(domain):
    out = line(0 * A)
    scale(line(), 1.0, 1, False, out=out, domain=domain)
    assert_array_equal(out.asnumpy(), [1, 2, 3, 4, 0, 0])


def test_each_output_has_its_own_domain():
    out = line(0 * A), line(0 * A)
    ahead(line(), out=out, domain=({I: (3, 6)}, {I: (0, 2)}))
    assert [each.asnumpy().tolist() for each in out] == [[0, 0, 0, 4, 5, 6], [2, 3, 0, 0, 0, 0]]


def test_a_domain_outside_the_output_is_refused():
    with pytest.raises(errors.DomainError):
        scale(line(), 1.0, 1, False, out=line()[:3], domain={I: (0, 4)})


@pytest.mark.parametrize("backend", [gtx.cpu, gtx.interpreter])
def test_a_program_writes_nothing_if_a_later_statement_would_fail(backend):
    @gtx.program(backend=backend)
    def steps(a: Line, b: Line, c: Line):
        scale(a, 2.0, 1, False, out=b)
        ahead(b, out=(a, c))

    b = line(0 * A)
    with pytest.raises(errors.DomainError):
        steps(line(), b, line())
    assert_array_equal(b.asnumpy(), 0)


@pytest.mark.parametrize(
    ("provider", "message"),
    [
        ({}, "E2C"),
        ([], "must map"),
        ({"E2C": Cell}, "must be a table"),
        ({"E2C": gtx.as_connectivity([Edge, E2CDim], I, [[0]])}, "of indices into `I`"),
        ({"E2C": gtx.as_connectivity([Cell, E2CDim], Cell, [[0]])}, "must be a table on"),
    ],
)
def test_a_wrong_offset_provider_is_refused(provider, message):
    with pytest.raises(errors.ArgumentError, match=message):
        first_cell(gtx.as_field([Cell], A), out=gtx.zeros({Edge: 1}), offset_provider=provider)


def test_static_parameters():
    program, out = scale_from.with_static_params("factor"), line()
    for factor in (2.0, 0.0, -0.0, 2.0):
        program(line(), factor, 0, out)
        assert out.asnumpy().tobytes() == (A * factor).tobytes()


def test_only_compiled_variants_run_without_jit():
    program = scale_from.with_compilation_options(enable_jit=False)
    program.compile(factor=[2.0, 3.0], start=[gtx.int32(1)], offset_provider={})
    out = line(0 * A)
    program(line(), np.float64(3.0), start=1, out=out)
    assert_array_equal(out.asnumpy(), [0, *(3 * A[1:])])
    with pytest.raises(RuntimeError, match="not compiled"):
        program(line(), 4.0, 1, out)
    program(line(), 4.0, 1, out, enable_jit=True)
    assert out.asnumpy()[1] == 8


def test_wrong_static_parameters():
    with pytest.raises(errors.DSLTypeError, match="no parameter `size`"):
        scale_from.with_static_params("size")
    with pytest.raises(errors.DSLTypeError, match="cannot be static"):
        scale_from.with_backend(None).compile(a=[line()])
    with pytest.raises(errors.DSLTypeError, match="`start` must be `int32`"):
        scale_from.with_backend(None).compile(start=[1.5])


def test_bound_arguments():
    bound, out = scale_from.with_bound_args(factor=3.0).with_static_params("factor"), line(0 * A)
    bound(line(), 4, out)
    assert_array_equal(out.asnumpy(), [0, 0, 0, 0, 15, 18])
    with pytest.raises(TypeError, match="two values"):
        bound(line(), 4, out, factor=1.0)


def test_a_number_that_is_rebound_is_read_again():
    factor, settings = 2.0, types.SimpleNamespace(offset=0.0)

    @gtx.field_operator
    def inner(a: Line):
        return a * factor + settings.offset

    @gtx.program
    def outer(a: Line, out: Line):
        inner(a, out=out)

    out = line()
    for factor, settings.offset in ((2.0, 0.0), (3.0, 0.0), (3.0, 1.0)):  # noqa: B020
        outer(line(), out)
        assert_array_equal(out.asnumpy(), A * factor + settings.offset)


def test_a_collection_that_changes_in_place_is_read_again():
    weights = Weights(1.0, 0.0)

    @gtx.field_operator
    def op(a: Line):
        factor, offset = weights
        return a * factor + offset

    out = line()
    for weights.offset in (0.0, 2.0):  # noqa: B020
        op(line(), out=out)
        assert_array_equal(out.asnumpy(), A + weights.offset)


def run_cell(number, text, namespace):
    """As IPython does it: the text is known only to linecache."""
    name = f"<cell {number}>"
    linecache.cache[name] = (len(text), None, text.splitlines(keepends=True), name)
    exec(compile(text, name, "exec"), namespace)


def test_notebook_cells():
    namespace = {"gtx": gtx, "Line": Line}
    template = "@gtx.field_operator\ndef op(a: Line):\n    return {}\n"
    run_cell(1, "step = 1.0\n" + template.format("a + step"), namespace)
    run_cell(2, template.format("op(a) * 2.0"), namespace)  # it calls the earlier `op`
    run_cell(3, "step = 5.0", namespace)
    out = line()
    namespace["op"](line(), out=out)
    assert_array_equal(out.asnumpy(), (A + 5) * 2)
    with pytest.raises(errors.DSLError, match="<cell 4>:3:12"):
        run_cell(4, template.format("a + 1"), namespace)


def test_long_flat_code_on_a_small_stack():
    terms = " + ".join(["a"] * 900)
    arms = "".join(f"    elif n == {n}:\n        b = {n}.0\n" for n in range(1, 500))
    text = f"def op(a: Line, n: gtx.int32):\n    if n == 0:\n        b = 0.0\n{arms}"
    namespace = {"gtx": gtx, "Line": Line}
    run_cell(5, f"{text}    else:\n        b = -1.0\n    return {terms} + b\n", namespace)
    out = line()

    def compile_and_call():
        gtx.field_operator(namespace["op"], backend=gtx.interpreter)(line(), 321, out=out)

    before = threading.stack_size(256 << 10)
    thread = threading.Thread(target=compile_and_call)
    thread.start()
    threading.stack_size(before)
    thread.join()
    assert_array_equal(out.asnumpy(), 900 * A + 321)


def test_threads_share_an_operator():
    outs = [gtx.zeros({I: (n, n + 6)}) for n in range(4)]

    def work(n):
        a = gtx.as_field({I: (n, n + 6)}, A)
        for _ in range(200):
            scale(a, float(n), 1, False, out=outs[n])

    threads = [threading.Thread(target=work, args=(n,)) for n in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [out.asnumpy().tolist() for out in outs] == [(n * A).tolist() for n in range(4)]


def test_calls_keep_no_reference_to_their_arrays():
    a, out = line(), line()
    counts = sys.getrefcount(a.ndarray), sys.getrefcount(out.ndarray)
    scale(a, 1.0, 1, False, out=out)
    with pytest.raises(errors.ArgumentError):
        scale(a, 1.0, 1, False, out=out, domain={J: 1})
    after = sys.getrefcount(a.ndarray), sys.getrefcount(out.ndarray)
    assert after == counts


def test_a_cartesian_grid_has_no_tables():
    assert scale.with_grid_type(gtx.GridType.CARTESIAN) is scale
    with pytest.raises(errors.DSLError, match="declared Cartesian") as caught:

        @gtx.field_operator(grid_type=gtx.GridType.CARTESIAN)
        def op(c: gtx.Field[[Cell], float]):
            return first_cell(c)

    assert caught.value.location.line == first_cell.definition.__code__.co_firstlineno + 2


def test_back_ends_that_are_not_ours():
    with pytest.raises(NotImplementedError, match="GPU"):
        scale.with_backend(gtx.gtfn_gpu)
    with pytest.raises(TypeError, match="not a back end"):
        scale.with_backend("dace")


def test_a_part_of_a_table_is_a_table():
    table = gtx.as_connectivity([Edge, E2CDim], Cell, [[0, -1], [4, 1], [2, 3]])[1:]
    out = gtx.zeros({Edge: (1, 3)})
    first_cell(gtx.as_field([Cell], A), out=out, offset_provider={"E2C": table})
    assert_array_equal(out.asnumpy(), A[[4, 2]])


def test_an_operator_shows_its_stages():
    assert "return (-a if negate else a) * factor ** times" in scale.emit("foast")
    assert all("scale" in scale.emit(stage) for stage in ("simplified", "itir"))
    assert "output out" in scale.emit("schedule")
    assert "for (" in scale.emit("c")
    with pytest.raises(ValueError, match="choose one of: simplified, foast"):
        scale.emit("cuda")
