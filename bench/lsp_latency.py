"""Times how soon a language server reports an error after an edit, and follows its memory.

It works on a copy of the project, whose packages must be installed. Each edit is also saved, since
`aiken lsp` compiles only then.

    python bench/lsp_latency.py --edits 1000 PROJECT lib/some/module.ak -- build/bin/tercet lsp
    python bench/lsp_latency.py --edits 3 PROJECT lib/some/module.ak -- aiken lsp --stdio
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

OPTIONS = {"tabSize": 2, "insertSpaces": True}


class Server:
    def __init__(self, command: list[str], root: Path) -> None:
        program = Path(shutil.which(command[0]) or command[0]).absolute()
        self.process = subprocess.Popen(
            [program, *command[1:]], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=root
        )

    def send(self, method: str, params: dict[str, Any], **rest: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **rest}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, *words: str) -> None:
        assert self.process.stdout
        while True:
            length = int(self.process.stdout.readline().split(b":")[1])
            self.process.stdout.readline()
            message = self.process.stdout.read(length).decode()
            if all(word in message for word in words):
                return

    def cpu_seconds(self) -> float:
        user, system = Path(f"/proc/{self.process.pid}/stat").read_text().split()[13:15]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def resident_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024


def measure(server: Server, root: Path, file: Path, edits: int) -> None:
    original = file.read_text()
    uri = file.as_uri()
    server.send("initialize", {"capabilities": {}, "rootUri": root.as_uri()}, id=1)
    server.wait_for("capabilities")
    server.send("initialized", {})
    document = {"uri": uri, "languageId": "aiken", "version": 0, "text": original}
    server.send("textDocument/didOpen", {"textDocument": document})
    seconds, cpu, memory = [], [], []
    # The first edit also pays for the start, and is not counted.
    for edit in range(1, edits + 2):
        # The error moves, so that its line tells this edit's diagnostics from the last one's.
        above = original + "\n" * (1 + edit % 7)
        text = above + "pub fn edited() { missing }\n"
        line = above.count("\n")
        file.write_text(text)
        start = time.perf_counter()
        change = {"textDocument": {"uri": uri, "version": edit}, "contentChanges": [{"text": text}]}
        server.send("textDocument/didChange", change)
        server.send("textDocument/didSave", {"textDocument": {"uri": uri}})
        server.wait_for("publishDiagnostics", file.name, f'"line":{line}')
        seconds.append(time.perf_counter() - start)
        cpu.append(server.cpu_seconds())
        memory.append(server.resident_mib())
        # Both servers finish what is left of this edit before the next.
        server.send(
            "textDocument/formatting", {"textDocument": {"uri": uri}, "options": OPTIONS}, id=2
        )
        server.wait_for('"id":2')
    part = max(1, edits // 10)
    print(
        f"median {median(seconds[1:]) * 1000:.0f} ms, and "
        f"{(cpu[-1] - cpu[0]) / edits * 1000:.0f} ms of CPU time an edit; resident at most "
        f"{max(memory[:part]):.0f} MiB in the first tenth of the edits, "
        f"and {max(memory[-part:]):.0f} MiB in the last"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edits", type=int, default=20)
    parser.add_argument("project", type=Path)
    parser.add_argument("file", help="the module to edit, relative to the project")
    parser.add_argument("command", nargs="+")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(arguments.project, Path(folder).resolve() / "project"))
        server = Server(arguments.command, root)
        try:
            measure(server, root, root / arguments.file, arguments.edits)
        finally:
            server.process.kill()


if __name__ == "__main__":
    main()
