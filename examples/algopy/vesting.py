"""Releases an asset to one beneficiary, evenly over time. Shows inheritance and named tuples.

tercet algopy examples/algopy/vesting.py --out-dir out --output-client
"""

import abc
import typing

from algopy import Account, ARC4Contract, Asset, Global, Txn, UInt64, arc4, itxn, op, subroutine


class Schedule(typing.NamedTuple):
    """Nothing is released before `cliff`, and everything by `end`. Times are Unix seconds."""

    start: UInt64
    cliff: UInt64
    end: UInt64
    total: UInt64


@subroutine
def vested(schedule: Schedule, now: UInt64) -> UInt64:
    if now < schedule.cliff:
        return UInt64(0)
    if now >= schedule.end:
        return schedule.total
    # The product may need 128 bits.
    high, low = op.mulw(schedule.total, now - schedule.start)
    return op.divw(high, low, schedule.end - schedule.start)


class Administered(ARC4Contract, abc.ABC):
    """A base for contracts that one account looks after."""

    def __init__(self) -> None:
        self.admin = Txn.sender

    @arc4.abimethod
    def hand_over(self, admin: Account) -> None:
        self.require_admin()
        self.admin = admin

    @typing.final
    def require_admin(self) -> None:
        assert Txn.sender == self.admin, "only the admin may do this"

    @abc.abstractmethod
    def is_finished(self) -> bool: ...

    @arc4.baremethod(allow_actions=["DeleteApplication"])
    def delete(self) -> None:
        self.require_admin()
        assert self.is_finished(), "the contract still has work to do"


class Vesting(Administered):
    def __init__(self) -> None:
        super().__init__()
        self.released = UInt64(0)

    @arc4.abimethod(create="require")
    def create(self, asset: Asset, beneficiary: Account, schedule: Schedule) -> None:
        assert schedule.start <= schedule.cliff <= schedule.end, "the times are out of order"
        self.asset = asset
        self.beneficiary = beneficiary
        self.schedule = schedule

    @arc4.abimethod
    def opt_in(self) -> None:
        """Lets the contract hold the asset. Send it the schedule's total afterwards."""
        self.require_admin()
        self.send(Global.current_application_address, UInt64(0))

    @arc4.abimethod(readonly=True)
    def releasable(self) -> UInt64:
        return vested(self.schedule, Global.latest_timestamp) - self.released

    @arc4.abimethod
    def release(self) -> UInt64:
        """Sends the beneficiary what has vested since the last call. Anyone may call it."""
        amount = self.releasable()
        self.released += amount
        self.send(self.beneficiary, amount)
        return amount

    @typing.override
    def is_finished(self) -> bool:
        return self.released == self.schedule.total

    def send(self, receiver: Account, amount: UInt64) -> None:
        itxn.AssetTransfer(
            xfer_asset=self.asset, asset_receiver=receiver, asset_amount=amount
        ).submit()
