"""A logic signature that lets one account draw a capped payment once per period.

tercet algopy examples/algopy/allowance.py --out-dir out --output-bytecode \\
    -T PAYEE=0x<the 32 bytes of its address> -T CAP=5000000
"""

from algopy import Account, Global, TemplateVar, TransactionType, Txn, UInt64, logicsig, op

ROUNDS_PER_PERIOD = 1_000
LEASE = b"allowance"


@logicsig
def allowance() -> bool:
    # The network refuses a second transaction with the same lease while the first is valid.
    return (
        Txn.type_enum == TransactionType.Payment
        and Txn.receiver == TemplateVar[Account]("PAYEE")
        and Txn.amount <= TemplateVar[UInt64]("CAP")
        and Txn.fee <= Global.min_txn_fee
        and Txn.first_valid % ROUNDS_PER_PERIOD == 0
        and Txn.last_valid == Txn.first_valid + ROUNDS_PER_PERIOD - 1
        and Txn.lease == op.sha256(LEASE)
        and Txn.close_remainder_to == Global.zero_address
        and Txn.rekey_to == Global.zero_address
    )
