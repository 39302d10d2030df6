use aiken/builtin.{blake2b_256}
use draw.{Entry}

pub type Claim {
  /// What the host committed to before any ticket was sold.
  seed: ByteArray,
  winner: ByteArray,
}

/// Checks a draw. A payout script can require a withdrawal from this one, and
/// then trust its redeemer.
validator raffle(commitment: ByteArray, entries: List<Entry>) {
  withdraw(claim: Claim, _account: Data, _transaction: Data) {
    /// the seed is the one that the host committed to
    expect blake2b_256(claim.seed) == commitment
    expect Some(Entry { holder, .. }) = draw.winner(entries, claim.seed)
    holder == claim.winner
  }

  else(_) {
    fail
  }
}

const entries = [Entry("ann", 0), Entry("bob", 3)]

fn claim(seed: ByteArray, winner: ByteArray) -> Bool {
  raffle.withdraw(blake2b_256("s3ed"), entries, Claim(seed, winner), Void, Void)
}

test pays_the_winner() {
  claim("s3ed", "bob")
}

test refuses_a_loser() fail {
  claim("s3ed", "ann")
}

test refuses_another_seed() fail {
  claim("other", "bob")
}
