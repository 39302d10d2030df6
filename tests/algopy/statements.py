"""Each form of statement once. Its AWST is a snapshot."""

from algopy import Bytes, GlobalState, UInt64, log, subroutine, urange


@subroutine(inline=False)
def pair(first: UInt64, /, *, second: UInt64, third: UInt64) -> tuple[UInt64, UInt64]:
    return first, second + third


@subroutine
def assignments(a: UInt64) -> bool:
    x, y = both = pair(a, third=a, second=a)
    later: Bytes
    later = Bytes(b"ab")
    x += (z := y + both[0])
    del GlobalState(UInt64, key=later).value
    return x < pair(z, second=z, third=z)[0] <= 7


@subroutine
def loops(a: UInt64) -> None:
    for index in urange(a):
        while index:
            break
        if index == 1:
            log(index)
        elif index == 2:
            continue
        if index not in (a, UInt64(3)):
            break
    else:
        assert a, "ran out"


@subroutine
def choice(a: UInt64) -> None:
    match a:
        case 1 | UInt64(2):
            log("small")
        case _:
            return
