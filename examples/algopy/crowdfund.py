"""An all-or-nothing fundraiser: the creator gets the pledges only if they reach the goal in time.

tercet algopy examples/algopy/crowdfund.py --out-dir out --output-bytecode
"""

from algopy import Account, ARC4Contract, BoxMap, Global, Txn, UInt64, arc4, gtxn, itxn, subroutine

# What the network holds back for one backer's box: a base cost, then its key and value by the byte.
BOX_DEPOSIT = 2_500 + 400 * (1 + 32 + 8)


class Pledged(arc4.Struct):
    backer: Account
    amount: UInt64
    raised: UInt64


@subroutine
def pay(receiver: Account, amount: UInt64) -> None:
    """The caller covers the fee, so that the pledges stay whole."""
    itxn.Payment(receiver=receiver, amount=amount, fee=0).submit()


class Crowdfund(ARC4Contract):
    """Collects pledges until a deadline, then pays them out or gives them back."""

    def __init__(self) -> None:
        self.raised = UInt64(0)
        self.paid_out = False
        self.pledges = BoxMap(Account, UInt64, key_prefix="p")

    @arc4.abimethod(create="require")
    def create(self, goal: UInt64, seconds: UInt64) -> None:
        """Opens the fundraiser. Send the contract its minimum balance before the first pledge.

        Args:
            goal: the least total, in microalgos, that counts as a success
            seconds: how long pledges are taken
        """
        assert goal > 0, "the goal must be positive"
        self.goal = goal
        self.deadline = Global.latest_timestamp + seconds

    @arc4.abimethod
    def pledge(self, payment: gtxn.PaymentTransaction) -> UInt64:
        """Adds to the sender's pledge. A first pledge also pays the deposit for its box.

        Returns:
            the sender's whole pledge
        """
        assert self.is_open(), "the deadline has passed"
        assert payment.receiver == Global.current_application_address, "pay the contract"
        assert payment.sender == Txn.sender, "pledge your own funds"

        earlier, is_known = self.pledges.maybe(Txn.sender)
        amount = payment.amount if is_known else payment.amount - BOX_DEPOSIT
        whole = earlier + amount if is_known else amount
        self.pledges[Txn.sender] = whole
        self.raised += amount
        arc4.emit(Pledged(Txn.sender, amount, self.raised))
        return whole

    @arc4.abimethod
    def pay_out(self) -> None:
        """Sends the pledges to the creator, once, after a success."""
        assert not self.is_open() and self.raised >= self.goal, "not a success"
        assert not self.paid_out, "already paid out"
        self.paid_out = True
        pay(Global.creator_address, self.raised)

    @arc4.abimethod
    def withdraw(self) -> None:
        """After the deadline, returns the deposit; after a failure, the pledge too."""
        assert not self.is_open(), "pledges are still being taken"
        pledge = self.pledges[Txn.sender]
        del self.pledges[Txn.sender]
        pay(Txn.sender, BOX_DEPOSIT + (pledge if self.raised < self.goal else UInt64(0)))

    def is_open(self) -> bool:
        return Global.latest_timestamp < self.deadline
