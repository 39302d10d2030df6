"""Fields and domains outside operators."""

import copy
import pickle

import numpy as np
import pytest
import tercet.field as gtx
from numpy.testing import assert_array_equal

I, J = gtx.Dimension("I"), gtx.Dimension("J")
K = gtx.Dimension("K", gtx.DimensionKind.VERTICAL)
VALUES = np.arange(12.0).reshape(3, 4)


@pytest.fixture
def field():
    return gtx.as_field([I, K], VALUES, origin={I: 1, K: -2})


def test_origin(field):
    assert field.domain == gtx.domain({I: (-1, 2), K: (2, 6)})
    assert (field.shape, field.dtype, field.dtype.scalar_type) == ((3, 4), np.float64, np.float64)


def test_as_field_copies_unless_told_not_to():
    view = VALUES[::-1, ::2]
    assert not np.shares_memory(gtx.as_field([I, J], view).ndarray, view)
    assert gtx.as_field([I, J], view, copy=False).ndarray is view
    with pytest.raises(ValueError, match="needs a copy"):
        gtx.as_field([I, J], view, np.float32, copy=False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: gtx.as_field([I], VALUES), "1 dimensions"),
        (lambda: gtx.as_field({I: 3, J: 3}, VALUES), "does not fit"),
        (lambda: gtx.as_field([I, I], VALUES), "twice"),
        (lambda: gtx.as_field([I, J], VALUES, origin={K: 1}), "origin names"),
        (lambda: gtx.zeros({I: 2}, complex), "cannot hold complex128"),
        (lambda: gtx.zeros({I: (0, None)}), "no end"),
        (lambda: gtx.zeros({I: 2}, device=gtx.Device(gtx.DeviceType.CUDA, 0)), "CPU"),
        (lambda: gtx.as_connectivity([I, J], K, VALUES), "holds integers"),
    ],
)
def test_constructors_refuse(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_constructors():
    assert gtx.ones({I: 2}, gtx.int8).asnumpy().tolist() == [1, 1]
    assert gtx.full({I: 1}, True).dtype == bool
    assert gtx.zeros.partial(dtype=gtx.int16)({I: 1}).dtype == np.int16
    assert gtx.zeros({I: 0, K: 3}).shape == (0, 3)
    assert gtx.zeros({I: 5, K: 3}, gtx.ones({}, gtx.float32).dtype).ndarray.ctypes.data % 64 == 0
    assert gtx.as_connectivity([I, J], K, [[0, -1]]).skip_value == -1
    assert gtx.as_connectivity([I, J], K, [[0, 1]]).skip_value is None


@pytest.mark.parametrize(
    ("index", "domain", "values"),
    [
        (np.s_[1:], {I: (0, 2), K: (2, 6)}, VALUES[1:]),
        (np.s_[..., :-1], {I: (-1, 2), K: (2, 5)}, VALUES[:, :-1]),
        (np.s_[-1, 1:3], {K: (3, 5)}, VALUES[-1, 1:3]),
        (K(2), {I: (-1, 2)}, VALUES[:, 0]),
        (np.s_[K(3) : K(5)], {I: (-1, 2), K: (3, 5)}, VALUES[:, 1:3]),
        ((I(0), K(5)), {}, VALUES[1, 3]),
        (gtx.domain({I: (0, 1)}), {I: (0, 1), K: (2, 6)}, VALUES[1:2]),
    ],
)
def test_a_part_is_a_view(field, index, domain, values):
    part = field[index]
    assert part.domain == gtx.domain(domain)
    assert_array_equal(part.asnumpy(), values)
    field[index] = -1.0
    assert_array_equal(part.asnumpy(), -1.0)


@pytest.mark.parametrize("index", [K(1), J(0), gtx.domain({I: (0, 3)}), (0, 0, 0), 3])
def test_a_part_must_exist(field, index):
    with pytest.raises(IndexError):
        field[index]


def test_arithmetic_covers_what_all_operands_cover(field):
    column = gtx.as_field({K: (4, 9)}, np.ones(5))
    result = gtx.where(field > 6.0, 1.0 - field(I + 1) * column, gtx.sqrt(field))
    assert result.domain == gtx.domain({I: (-1, 1), K: (4, 6)})
    here, next_row = VALUES[:2, 2:], VALUES[1:, 2:]
    assert_array_equal(result.asnumpy(), np.where(here > 6, 1 - next_row, np.sqrt(here)))
    assert_array_equal((np.float64(2) * field).asnumpy(), 2 * VALUES)


def test_fields_can_be_copied_and_pickled(field):
    for twin in (copy.deepcopy(field), pickle.loads(pickle.dumps(field))):
        assert twin.domain == field.domain
        assert_array_equal(twin.asnumpy(), VALUES)


def test_domains():
    assert (I >= 1) & (I < 4) & (K == 2) == gtx.domain({I: (1, 4), K: (2, 3)})
    assert gtx.domain({I: (3, 1)}).is_empty()
    box = gtx.domain({I: (2, 8), K: 4})
    assert box.slice_at[1:-1, :2] == gtx.domain({I: (3, 7), K: 2})
    assert box.replace(I, *gtx.domain({J: 1})).pop() == gtx.domain({J: 1})
    assert list(gtx.unit_range((2, 6))[1:-1]) == [3, 4]
    assert gtx.flip_staggered(gtx.flip_staggered(K)) == K != gtx.Dimension("K")
