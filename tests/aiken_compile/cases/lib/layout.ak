//// How values look as Data, and which Data a cast accepts.

use aiken/builtin.{constr_data, serialise_data}
use one/thing as one
use two/thing as two

pub type Order {
  amount: Int,
  tags: List<ByteArray>,
  urgent: Bool,
}

pub type Signal {
  @tag(3)
  Stop
  @tag(1000)
  Go(Int)
}

@list
pub type Point {
  x: Int,
  y: Int,
}

pub opaque type Metres {
  length: Int,
}

pub type Boxed<a> {
  content: a,
}

test values_as_data() {
  and {
    serialise_data(Order(1, ["a"], True)) == #"d8799f019f4161ffd87a80ff",
    serialise_data(Stop) == #"d87c80",
    serialise_data(Go(1)) == #"d866821903e89f01ff",
    serialise_data(Point(1, 2)) == #"9f0102ff",
    serialise_data(Metres(5)) == #"05",
    serialise_data((1, Void)) == #"9f01d87980ff",
    serialise_data(Pair(1, 2)) == #"9f0102ff",
    serialise_data([Pair(1, 2)]) == #"a10102",
  }
}

test an_update_keeps_the_other_fields() {
  let order = Order(1, ["a"], True)
  let point = Point(1, 2)
  and {
    Order { ..order, tags: [] } == Order(1, [], True),
    Order { ..order, urgent: False }.amount == 1,
    Point { ..point, x: 7 }.y == 2,
  }
}

fn is_order(data: Data) -> Bool {
  if data is Order {
    True
  } else {
    False
  }
}

fn cast_order(fields: List<Data>) -> Bool {
  expect _: Order = constr_data(0, fields)
  True
}

test a_soft_cast_checks_everything() {
  let tags: Data = ["a"]
  and {
    is_order(Order(1, [], False)),
    !is_order(1),
    !is_order(constr_data(1, [as_data(1), tags, as_data(True)])),
    !is_order(constr_data(0, [as_data(1), tags])),
    !is_order(constr_data(0, [as_data(1), tags, as_data(True), as_data(1)])),
    !is_order(constr_data(0, [as_data(1), as_data([1]), as_data(True)])),
    !is_order(constr_data(0, [as_data(1), tags, constr_data(2, [])])),
    !is_order(constr_data(0, [as_data(1), tags, constr_data(1, [tags])])),
  }
}

test a_cast_accepts_a_good_value() {
  cast_order([as_data(1), as_data(["a"]), as_data(True)])
}

test a_cast_refuses_an_extra_field() fail {
  cast_order([as_data(1), as_data(["a"]), as_data(True), as_data(1)])
}

test a_cast_refuses_a_missing_field() fail {
  cast_order([as_data(1), as_data(["a"])])
}

test a_cast_refuses_a_bad_element() fail {
  cast_order([as_data(1), as_data([1]), as_data(True)])
}

test a_cast_refuses_a_third_bool() fail {
  cast_order([as_data(1), as_data(["a"]), constr_data(2, [])])
}

test a_cast_refuses_void_with_a_field() fail {
  expect _: Void = constr_data(0, [as_data(1)])
  True
}

test a_cast_refuses_a_long_pair() fail {
  expect _: Pair<Int, Int> = as_data([1, 2, 3])
  True
}

test a_cast_refuses_a_bad_map_value() fail {
  expect _: Pairs<Int, Int> = as_data([Pair(1, "a")])
  True
}

test a_cast_follows_tags() {
  expect Go(speed) = as_data(Go(4))
  expect Point { x, y } = as_data([1, 2])
  speed + x + y == 7
}

test a_cast_to_one_variant_refuses_another() fail {
  expect Go(_) = as_data(Stop)
  True
}

// Faults that were reported against Aiken.

test a_list_is_checked_though_unused() fail {
  expect _items: List<Int> = as_data(["a"])
  True
}

test types_of_one_name_have_their_own_checks() fail {
  let data: Data = one.Thing(1)
  expect _: one.Thing = data
  expect _: two.Thing = data
  True
}

test instances_of_a_generic_have_their_own_checks() fail {
  let data: Data = Boxed(Order(1, [], True))
  expect _: Boxed<Order> = data
  expect _: Boxed<Signal> = data
  True
}

test a_trace_does_not_change_a_cast() fail {
  expect amount: Int = as_data("a")
  trace @"amount": amount
  True
}
