//// Every form of the language, in the standard layout.

use aiken/builtin.{head_list as first}

/// A shape.
pub type Shape {
  Dot
  @tag(7)
  Circle { radius: Int }
  Line(Int, Int)
}

@list
pub type Size {
  /// In pixels.
  width: Int,
  note: Data<Int>,
}

pub opaque type Stack<a> {
  items: List<a>,
}

pub type Table<v> =
  Pairs<ByteArray, v>

pub const empty: Stack<a> = Stack { items: [] }

pub const numbers = (1_000, 0xff, -1, #[0x01, 0x02], #"ff", "a\n", @"b")

pub fn sugar(size: Size, scale by: Int) -> Int {
  let unused = 1 / 0
  let scaled = times(by: _, value: size.width)
  let (low, _) = (by, first([1]))
  let Pair(key, value) <- with_pair(low)
  key
    |> scaled
    |> times(value)
    |> apply(+, _, 1)
}

fn times(value: Int, by: Int) -> Int {
  value * by
}

fn apply(operation, left, right) {
  operation(left, right)
}

fn with_pair(key: a, then: fn(Pair<a, Int>) -> b) -> b {
  then(Pair(key, 0))
}

pub fn casts(data: Data, size: Size) -> Size {
  expect Circle { radius } = data

  /// must be positive
  expect radius > 0
  trace @"radius": radius, size
  if data is Int {
    Size { ..size, note: data }
  } else if data is Line(length, ..): Shape {
    Size { width: length, note: Dot }
  } else {
    fail @"no shape"
  }
}

pub fn patterns(shapes: List<Shape>) -> Bool {
  when shapes is {
    [] | [Dot] -> True
    [Line(0, n), ..] | [Circle { radius: n }, ..] -> n > 1 && n < 9 || !(n == 0)
    // The rest decides.
    [_, ..rest] as all -> and {
        patterns(rest)?,
        all != rest,
      }
  }
}

pub fn wrap(value) {
  [identity(Some)(value)]
}

validator gate(owner: ByteArray) {
  mint(_redeemer, policy, _self) {
    policy == owner
  }

  else(_) {
    fail
  }
}

fn small(prng: PRNG) -> Option<(PRNG, Int)> {
  Some((prng, 1))
}

test opens(n via small) fail once {
  expect gate.mint("a", n, "b", Void)
}
