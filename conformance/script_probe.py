"""Runs Plutus V3 scripts on Tercet's machine, through build/bin/uplc_probe (`make drivers`)."""

import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from plutus_data import Data, decode, encode


@dataclass
class Outcome:
    verdict: str  # accepted, rejected, or unknown: past a hundred transactions' budget
    cpu: int
    mem: int
    reached: int  # of a watched script's branches, in all its runs so far


@dataclass
class Probe:
    """Scripts are known by the numbers that `load` and `plant` give."""

    requests: IO[str]
    answers: IO[str]

    def ask(self, *words: object) -> str:
        print(*words, file=self.requests, flush=True)
        answer = self.answers.readline()
        if not answer:
            raise RuntimeError("uplc_probe has stopped")
        return answer.strip()

    def load(self, compiled_code: str, protocol: int = 11) -> int:
        return int(self.ask("load", protocol, compiled_code))

    def plant(self, script: int, seed: int) -> tuple[int, str]:
        """A copy with one wrong term, and what is wrong with it."""
        number, slip = self.ask("plant", script, seed).split(maxsplit=1)
        return int(number), slip

    def watch(self, script: int) -> int:
        """Gives its number of branches."""
        return int(self.ask("watch", script))

    def run(self, scripts: Sequence[int], arguments: Sequence[Data]) -> list[Outcome]:
        numbers = ",".join(map(str, scripts))
        words = self.ask("run", numbers, *(encode(each).hex() for each in arguments)).split()
        return [
            Outcome(words[at], *map(int, words[at + 1 : at + 4])) for at in range(0, len(words), 4)
        ]

    def compared(self, script: int, arguments: Sequence[Data]) -> list[tuple[Data, Data]]:
        """The last few pairs that a run compared, and found unequal."""
        words = self.ask("compared", script, *(encode(each).hex() for each in arguments)).split()
        operands = [decode(bytes.fromhex(word)) for word in words]
        return list(zip(operands[::2], operands[1::2], strict=True))

    def apply(self, script: int, arguments: Sequence[Data]) -> str:
        return self.ask("apply", script, *(encode(each).hex() for each in arguments))


@contextmanager
def open_probe(program: Path) -> Iterator[Probe]:
    pipe = subprocess.PIPE
    with subprocess.Popen([program], stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdin and process.stdout
        yield Probe(process.stdin, process.stdout)
