use aiken/builtin.{blake2b_256}
use ledger.{KeyHash, Transaction, is_signed_by, signed_by}

/// Stored with the funds when they are locked.
pub type Lock {
  owner: KeyHash,
  /// The BLAKE2b-256 hash of the secret.
  digest: ByteArray,
}

pub type Key {
  secret: ByteArray,
}

validator vault {
  /// The secret alone would not do: anyone could copy it from a pending transaction.
  spend(datum: Option<Lock>, key: Key, _output: Data, transaction: Transaction) {
    expect Some(Lock { owner, digest }) = datum
    and {
      (blake2b_256(key.secret) == digest)?,
      is_signed_by(transaction, owner)?,
    }
  }

  else(_) {
    fail
  }
}

const alice = #"a11ce000000000000000000000000000000000000000000000000000"

const mallory = #"bad00000000000000000000000000000000000000000000000000000"

const lock = Lock { owner: alice, digest: blake2b_256("open sesame") }

test opens_for_its_owner() {
  vault.spend(Some(lock), Key("open sesame"), Void, signed_by([mallory, alice]))
}

test refuses_a_wrong_secret() fail {
  vault.spend(Some(lock), Key("open barley"), Void, signed_by([alice]))
}

test refuses_a_stranger() fail {
  vault.spend(Some(lock), Key("open sesame"), Void, signed_by([mallory]))
}

test refuses_funds_with_no_lock() fail {
  vault.spend(None, Key("open sesame"), Void, signed_by([alice]))
}
