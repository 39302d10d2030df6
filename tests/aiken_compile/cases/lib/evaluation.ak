//// What runs, and what does not.

use aiken/builtin

// Recursive, so that no optimiser knows its result.
fn zero(n: Int) -> Int {
  if n > 0 {
    zero(n - 1)
  } else {
    0
  }
}

fn first(a: Int, _b: Int) -> Int {
  a
}

fn called_once(wanted: Bool, n: Int) -> Bool {
  !wanted || n == 1
}

fn called_twice(wanted: Bool, n: Int) -> Bool {
  !wanted || n == 1
}

test an_unused_argument_runs() fail {
  first(1, 1 / zero(2)) == 1
}

test an_unused_let_is_erased() {
  let _unused = 1 / zero(2)
  True
}

test an_unused_expect_runs() fail {
  expect _unused = 1 / zero(2)
  True
}

test logic_short_circuits() {
  and {
    zero(1) == 0 || 1 / zero(1) == 1,
    !(zero(1) == 1 && 1 / zero(1) == 1),
    or {
      zero(1) == 0,
      1 / zero(1) == 1,
    },
  }
}

test a_let_with_one_use_waits_for_it() {
  let n = 1 / zero(2)
  zero(1) == 0 || n == 1
}

pub type Range {
  low: Int,
  high: Int,
}

test taking_a_record_apart_is_one_use() {
  let range = Range(1 / zero(2), 2)
  if zero(1) == 0 {
    True
  } else {
    let Range { low, high } = range
    low < high
  }
}

test a_let_does_not_wait_past_the_check_of_a_list() fail {
  let n = 1 / zero(2)
  expect _: List<Int> = as_data([zero(1)])
  zero(1) == 0 || n == 1
}

test a_let_does_not_wait_beside_a_shared_clause() fail {
  let n = 1 / zero(2)
  when [zero(1), 1] is {
    [only] -> only == n
    _ -> True
  }
}

pub type Ranges {
  first: Range,
  second: Range,
}

test a_let_does_not_wait_past_a_deep_cast_in_a_clause() fail {
  let n = 1 / zero(2)
  let data: Data = Ranges(Range(zero(1), 1), Range(1, 2))
  when zero(1) is {
    1 -> {
      expect ranges: Ranges = data
      ranges.first.low == n
    }
    _ -> True
  }
}

const enabled = False

test the_operand_before_a_last_false_is_dropped() {
  !(1 / zero(1) == 1 && False) && !(1 / zero(1) == 1 && enabled)
}

test only_that_operand_is_dropped() fail {
  !and {
    1 / zero(1) == 1,
    zero(1) == 0,
    False,
  }
}

test a_let_with_two_uses_does_not_wait() fail {
  let n = 1 / zero(2)
  zero(1) == 0 || n == n
}

test a_let_does_not_wait_for_a_lambda() fail {
  let n = 1 / zero(2)
  let later = fn(m) { n + m }
  zero(1) == 0 || later(1) == later(2)
}

test the_argument_of_an_only_call_waits() {
  called_once(zero(1) == 1, 1 / zero(2))
}

test the_argument_of_one_call_among_others_runs() fail {
  called_twice(zero(1) == 1, 1 / zero(2)) && called_twice(False, 0)
}

test builtins_that_choose_are_lazy() {
  let n = zero(1)
  and {
    builtin.if_then_else(n == 0, True, 1 / n == 1),
    builtin.choose_list([n], 1 / n == 1, True),
    builtin.choose_data(n, False, False, 1 / n == 1, True, False),
  }
}

test division_rounds_down() {
  let n = zero(1) - 7
  (n / 2, n % 2, 7 / -2, 7 % -2) == (-4, 1, -4, -1)
}

test the_head_of_nothing_fails() fail {
  let empty: List<Int> = builtin.tail_list([zero(1)])
  first(1, builtin.head_list(empty)) == 1
}

test write_bits_takes_a_list() {
  builtin.write_bits(#"00", [zero(1), 7], True) == #"81"
}

fn is_even(n: Int) -> Bool {
  n == 0 || is_odd(n - 1)
}

fn is_odd(n: Int) -> Bool {
  n != 0 && is_third(n)
}

fn is_third(n: Int) -> Bool {
  if n > 100 {
    is_odd(n - 100)
  } else {
    is_even(n - 1)
  }
}

test functions_call_each_other() {
  is_even(310) && is_odd(7) && !is_odd(8) && is_third(1)
}

fn apply(f: fn(Int) -> Int, n: Int) -> Int {
  f(n)
}

fn triangle(step: Int, n: Int) -> Int {
  if n == 0 {
    0
  } else {
    n * step + apply(triangle(step, _), n - 1)
  }
}

test a_function_passes_itself_on() {
  triangle(2, 4) == 20
}

const table = [(1, "one"), (2, "two")]

const computed = triangle(1, 100)

const adder: fn(Int) -> Int = triangle(3, _)

test constants_of_every_sort() {
  expect [_, (2, name)] = table
  name == "two" && computed == 5050 && adder(2) == 9
}
