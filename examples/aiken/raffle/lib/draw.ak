//// Picks a winner, with odds in proportion to the tickets that each holds.

use aiken/builtin
use random

pub type Entry {
  holder: ByteArray,
  tickets: Int,
}

pub fn total(entries: List<Entry>) -> Int {
  when entries is {
    [] -> 0
    [entry, ..rest] -> entry.tickets + total(rest)
  }
}

/// Tickets are numbered from 0, in the order of the entries.
pub fn holder_of(entries: List<Entry>, ticket: Int) -> Option<Entry> {
  when entries is {
    [] -> None
    [entry, ..rest] ->
      if ticket < entry.tickets {
        Some(entry)
      } else {
        holder_of(rest, ticket - entry.tickets)
      }
  }
}

pub fn winner(entries: List<Entry>, seed: ByteArray) -> Option<Entry> {
  when total(entries) is {
    0 -> None
    sold -> {
      let number = builtin.bytearray_to_integer(True, builtin.sha2_256(seed))
      holder_of(entries, number % sold)
    }
  }
}

fn any_entry() -> Fuzzer<Entry> {
  let name <- random.then(random.byte())
  let tickets <- random.then(random.byte())
  random.always(
    Entry { holder: builtin.cons_bytearray(name, ""), tickets: tickets % 4 },
  )
}

test tickets_run_in_order() {
  let entries = [Entry("ann", 2), Entry("bob", 0), Entry("cyd", 1)]
  holder_of(entries, 2) == Some(Entry("cyd", 1))
}

test a_winner_holds_a_ticket(entries via random.list(any_entry())) {
  when winner(entries, "seed") is {
    Some(entry) -> {
      random.label(@"won")
      entry.tickets > 0
    }
    None -> {
      random.label(@"no tickets sold")
      total(entries) == 0
    }
  }
}

/// The report shows the simplest raffle that disproves this.
test the_first_entry_always_wins(entries via random.list(any_entry())) fail once {
  when (entries, winner(entries, "seed")) is {
    ([first, ..], Some(entry)) -> entry == first
    _ -> True
  }
}
