"""Every operation on plain values. The results are logged, so that none is optimised away."""

import typing

from algopy import (
    Account,
    Application,
    ARC4Contract,
    Asset,
    BigUInt,
    Bytes,
    FixedBytes,
    Global,
    OnCompleteAction,
    OpUpFeeSource,
    String,
    TransactionType,
    Txn,
    UInt64,
    arc4,
    ensure_budget,
    gtxn,
    log,
    logged_assert,
    op,
    size_of,
    subroutine,
    uenumerate,
    urange,
)

Word: typing.TypeAlias = FixedBytes[typing.Literal[4]]
ZERO_ADDRESS = "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAY5HFKQ"


class Entry(typing.NamedTuple):
    size: UInt64
    text: Bytes


@subroutine(inline=False)
def pair() -> tuple[UInt64, UInt64]:
    log("pair")
    return Txn.fee, Global.round


@subroutine(inline=False)
def note() -> Bytes:
    log("note")
    return Txn.note


class Values(ARC4Contract):
    @arc4.abimethod
    def literals(self, flag: bool, number: UInt64) -> None:
        log(7 // -2 + 2**10 % 7 - (~3 & 0xFF) + 300, (1 << 70) >> 68, b"a"[0])
        log("héllo"[1:-1] * 2, b"abcdef"[::-2], "ab"[-1], "%d items" % 3)  # noqa: UP031
        log("a" in "cat", 1 < 2, "b" >= "c", UInt64(0 or 3))  # noqa: SIM222
        log(number + (1 if flag else 2), UInt64((1 if flag else 2) * 3), "a" if flag else "b")

    @arc4.abimethod
    def numbers(self, a: UInt64, big: BigUInt, flag: bool) -> None:
        log(a + 1, 2 - a, a * a, a // 3, a % 4, a**2, a << 1, a >> 1, a | 1, a ^ 1, a & 1, ~a, +a)
        log(a + flag, flag == a, 1 < a, a <= big, not a, UInt64(flag), a or a + 1)  # noqa: SIM300
        log(big + a, a * big, big // 3, big % 2**70, big | 1, BigUInt(a), bool(big), big.bytes)
        a += flag
        big -= a
        log(a, big, Txn.on_completion == OnCompleteAction.OptIn, TransactionType.AssetFreeze)

    @arc4.abimethod
    def raw_bytes(self, raw: Bytes, word: Word, at: UInt64) -> None:
        log(raw[0], raw[at], raw[-2], note()[-1], raw[1:], raw[at:-1], raw.length, b"a" in raw)
        log(raw + b"a", b"a" + word, raw & word, word ^ word, ~word, word == raw, word[-1])
        log(Bytes.from_hex("Ff"), Bytes.from_base32("74======"), Bytes.from_base64("RkY="))
        log(Word(), Word(raw), Word(b"abcd"), Word.from_bytes(raw), word.length, sep=note())
        word |= raw
        raw += word
        word.validate()
        for index, byte in uenumerate(reversed(raw)):
            log(index, byte)
        for index in reversed(urange(at, 10, 2)):
            log(index)

    @arc4.abimethod
    def strings(self, text: String) -> None:
        text += "!"
        log(text + "a", "a" + text, text == "a", "a" in text, not text, sep=", ")
        log(text.join(("a", text, text)))

    @arc4.abimethod
    def prefix(self, text: String) -> bool:
        return text.startswith("a")

    @arc4.abimethod
    def suffix(self, text: String) -> bool:
        return text.endswith(text + text)

    @arc4.abimethod
    def tuples(self, a: UInt64, entry: Entry) -> None:
        log(pair()[-1], pair()[1:][0], (pair() + (a,))[2], (pair() * 2)[3])  # noqa: RUF005
        log(pair() == (a, a), entry != (a, note()), a in pair(), bool(pair()))
        log(entry._replace(size=a).text, Entry(text=note(), size=a).size, size_of(Word))

    @arc4.abimethod
    def resources(self, account: Account, asset: Asset, app: Application) -> None:
        log(Account(note()), Account() == ZERO_ADDRESS, bool(account), account.auth_address)
        log(account.is_opted_in(asset), account.is_opted_in(app), account.total_box_bytes)
        log(asset == Asset(1), asset.id, asset.balance(account), asset.unit_name, bool(asset))
        log(app != Application(), app.address, app.global_num_bytes)

    @arc4.abimethod
    def ops(self, payment: gtxn.PaymentTransaction, raw: Bytes, at: UInt64) -> None:
        ensure_budget(1000, OpUpFeeSource.Any)
        logged_assert(payment.amount > 0, "noFunds", "send some", desc="the payment is empty")
        log(gtxn.Transaction(at).app_args(1), op.GTxn.accounts(0, at), op.GITxn.logs(1, 0))
        log(op.extract(raw, 1, 0), op.extract(raw, UInt64(1), 0), op.extract(raw, 1, 300))
        log(op.base64_decode(op.Base64.URLEncoding, raw), op.addw(at, 1)[0], op.sha256(Txn.sender))
        if at:
            op.err("stop")
