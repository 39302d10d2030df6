//// Just enough of a fuzzing library for this project's property tests.

use aiken/builtin

/// One random choice. While a counterexample is being simplified, the test
/// runner replays recorded choices instead.
pub fn byte() -> Fuzzer<Int> {
  fn(prng) {
    when prng is {
      Seeded { seed, choices } -> {
        let choice = builtin.index_bytearray(seed, 0)
        let choices = builtin.cons_bytearray(choice, choices)
        Some((Seeded { seed: builtin.blake2b_256(seed), choices }, choice))
      }
      Replayed { cursor: 0, .. } -> None
      Replayed { cursor, choices } -> {
        let choice = builtin.index_bytearray(choices, cursor - 1)
        Some((Replayed { cursor: cursor - 1, choices }, choice))
      }
    }
  }
}

pub fn always(value: a) -> Fuzzer<a> {
  fn(prng) { Some((prng, value)) }
}

pub fn then(first: Fuzzer<a>, next: fn(a) -> Fuzzer<b>) -> Fuzzer<b> {
  fn(prng) {
    when first(prng) is {
      Some((prng, value)) -> next(value)(prng)
      None -> None
    }
  }
}

/// About eight items long.
pub fn list(item: Fuzzer<a>) -> Fuzzer<List<a>> {
  let choice <- then(byte())
  if choice < 28 {
    always([])
  } else {
    let head <- then(item)
    let tail <- then(list(item))
    always([head, ..tail])
  }
}

/// Counts this run under a heading in the report.
pub fn label(text: String) -> Void {
  builtin.debug(builtin.append_string(@"\0", text), Void)
}
