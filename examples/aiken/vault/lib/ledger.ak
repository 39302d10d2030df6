//// The part of Cardano's script context that the vault reads. The standard
//// library has it all; these few lines keep the example free of packages.

pub type KeyHash =
  ByteArray

/// The fields stand in the ledger's order. Those of no interest stay `Data`.
pub type Transaction {
  inputs: Data,
  reference_inputs: Data,
  outputs: Data,
  fee: Int,
  mint: Data,
  certificates: Data,
  withdrawals: Data,
  validity_range: Data,
  signatories: List<KeyHash>,
  redeemers: Data,
  datums: Data,
  id: ByteArray,
  votes: Data,
  proposals: Data,
  treasury: Data,
  donation: Data,
}

pub fn is_signed_by(transaction: Transaction, key: KeyHash) -> Bool {
  contains(transaction.signatories, key)
}

fn contains(items: List<a>, wanted: a) -> Bool {
  when items is {
    [] -> False
    [item, ..rest] -> item == wanted || contains(rest, wanted)
  }
}

/// A transaction for tests, with nothing in it but signatures.
pub fn signed_by(signatories: List<KeyHash>) -> Transaction {
  Transaction {
    inputs: Void,
    reference_inputs: Void,
    outputs: Void,
    fee: 0,
    mint: Void,
    certificates: Void,
    withdrawals: Void,
    validity_range: Void,
    signatories,
    redeemers: Void,
    datums: Void,
    id: "",
    votes: Void,
    proposals: Void,
    treasury: Void,
    donation: Void,
  }
}
