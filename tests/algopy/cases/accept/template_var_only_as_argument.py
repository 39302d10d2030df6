"""A TemplateVar used only as an argument is still a template slot."""

from algopy import ARC4Contract, Bytes, TemplateVar, UInt64, arc4, op, subroutine


@subroutine(inline=False)
def share_of(amount: UInt64, basis_points: UInt64) -> UInt64:
    return amount * basis_points // 10_000


@subroutine(inline=False)
def salted(salt: Bytes, text: Bytes) -> Bytes:
    return op.sha256(salt + text)


class Commission(ARC4Contract):
    @arc4.abimethod(readonly=True)
    def commission(self, amount: UInt64) -> UInt64:
        return share_of(amount, TemplateVar[UInt64]("RATE"))

    @arc4.abimethod(readonly=True)
    def receipt_id(self, reference: Bytes) -> Bytes:
        return salted(text=reference, salt=TemplateVar[Bytes]("SALT"))
