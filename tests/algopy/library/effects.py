"""Every operation on storage, inner transactions and other programs."""

from algopy import (
    Account,
    ARC4Contract,
    Array,
    Asset,
    Box,
    BoxMap,
    Bytes,
    GlobalMap,
    GlobalState,
    LocalMap,
    LocalState,
    StateTotals,
    String,
    TemplateVar,
    TransactionType,
    Txn,
    UInt64,
    arc4,
    compile_contract,
    compile_logicsig,
    itxn,
    log,
    logicsig,
    subroutine,
)


@logicsig
def escrow() -> bool:
    return Txn.fee < TemplateVar[UInt64]("LIMIT")


class Child(ARC4Contract):
    @arc4.abimethod(create="require")
    def create(self, size: UInt64) -> None:
        log(size)

    @arc4.baremethod(allow_actions=["UpdateApplication"])
    def update(self) -> None:
        pass

    @arc4.abimethod(allow_actions=["OptIn"])
    def join(self, who: Account, rank: arc4.UInt8) -> String:
        return String("welcome")


@subroutine(inline=False)
def peek(box: Box[UInt64], state: GlobalState[UInt64]) -> UInt64:
    return box.value + box.length + state.value


class Effects(ARC4Contract, state_totals=StateTotals(global_uints=8, local_uints=8)):
    def __init__(self) -> None:
        self.plain = UInt64(1)
        self.count = GlobalState(UInt64(0), key="n", description="How many")
        self.rank = LocalState(UInt64)
        self.totals = GlobalMap(UInt64, UInt64)
        self.scores = LocalMap(UInt64, UInt64, key_prefix="s")
        self.box = Box(UInt64)
        self.lists = BoxMap(Bytes, Array[UInt64], key_prefix=b"l")

    @arc4.abimethod
    def state(self, who: Account, key: UInt64) -> None:
        self.count.value += self.plain
        self.rank[who] = self.rank.get(0, key)
        self.totals[key] = self.totals.get(key, default=key)
        self.scores[who, key] = self.scores.maybe(who, key)[0]
        log(not self.count, self.count.key, who in self.rank, (who, key) in self.scores)
        log(self.totals.state(key).value, self.scores.state(key)[who], self.totals.key_prefix)
        del self.count.value
        del self.scores[0, key]

    @arc4.abimethod
    def boxes(self, name: Bytes, a: UInt64) -> None:
        log(self.box.create(), self.box.extract(0, a), peek(self.box, self.count))
        self.box.splice(0, 1, b"a")
        self.box.resize(8)
        self.lists[name].append(a)
        log(self.lists.length(name), self.lists.box(name).key, name in self.lists)
        log(Box(Bytes, key=name).get(default=name))
        del self.lists[name]

    @arc4.abimethod
    def inner(self, who: Account, asset: Asset) -> None:
        payment = itxn.Payment(receiver=who, amount=1, note="a")
        payment.set(fee=Txn.fee)
        transfer = itxn.InnerTransaction(type=TransactionType.AssetTransfer, xfer_asset=asset)
        first, second = itxn.submit_txns(payment.copy(), transfer)
        log(first.amount, second.xfer_asset)
        call = itxn.ApplicationCall(app_id=1, app_args=(b"a", Txn.fee), accounts=(who,))
        log(call.submit().logs(0))
        payment.stage(begin_group=True)
        itxn.submit_staged()

    @arc4.abimethod
    def calls(self, who: Account) -> None:
        app = arc4.arc4_create(Child.create, 1).created_app
        arc4.arc4_update(Child, app_id=app, compiled=compile_contract(Child, global_uints=1))
        log(arc4.abi_call(Child.join, who, 2, app_id=app)[0])
        log(arc4.abi_call[UInt64]("size(string,(uint8,bool))", "a", (1, True), app_id=app)[0])
        log(itxn.abi_call(Child.join, who, 3, app_id=app).submit().result)
        log(compile_logicsig(escrow, template_vars={"LIMIT": UInt64(9)}).account)
