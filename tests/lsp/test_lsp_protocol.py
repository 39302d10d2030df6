"""Framing, the life cycle, and positions."""

import json
import re
from pathlib import Path

import pytest

from .lsp_client import Client, frame

INITIALIZE = json.dumps({"jsonrpc": "2.0", "id": "a", "method": "initialize"}).encode()


@pytest.mark.parametrize("arguments", [["lsp"], ["aiken", "lsp", "--stdio"]])
def test_life_cycle(program, tmp_path, arguments):
    client = Client([program, *arguments], tmp_path)
    assert client.request("shutdown")["error"]["code"] == -32002
    assert client.request("initialize")["result"]["capabilities"]["positionEncoding"] == "utf-16"
    assert client.request("shutdown")["result"] is None
    assert client.request("textDocument/hover")["error"]["code"] == -32600
    client.send(method="exit")
    assert client.stop() == 0


def test_exit_without_shutdown_fails(editor):
    editor.send(method="exit")
    assert editor.process.wait(timeout=30) == 1


def test_messages_may_come_in_any_pieces(server):
    data = b"Content-Type: application/vscode-jsonrpc\r\n" + frame(INITIALIZE).replace(b"L", b"l")
    for byte in data:
        server.write(bytes([byte]))
    server.write(frame(INITIALIZE) * 2)
    answers = [server.receive() for _ in range(3)]
    assert [(answer["id"], "result" in answer) for answer in answers] == [
        ("a", True),
        ("a", False),
        ("a", False),
    ]


@pytest.mark.parametrize(
    ("body", "code"),
    [
        (b"", -32700),
        (b'{"id": 1', -32700),
        (b'"\xff"', -32700),
        (b"[]", -32600),
        (b'{"id": {}, "method": "shutdown"}', -32600),
        (b'{"id": 1, "method": "nothing"}', -32601),
        (b'{"id": 1, "method": "textDocument/hover", "params": 3}', -32602),
    ],
)
def test_a_malformed_message_is_answered_and_the_server_goes_on(editor, body, code):
    editor.write(frame(body))
    assert editor.receive()["error"]["code"] == code
    assert editor.request("shutdown")["result"] is None


@pytest.mark.parametrize(
    "header",
    [
        b"Hello\r\n\r\n",
        b"Content-Length: -1\r\n\r\n",
        b"Content-Length: 9999999999\r\n\r\n",
        b"x" * 5000,
    ],
)
def test_a_header_without_a_length_ends_the_session(editor, header):
    editor.write(header)
    assert editor.receive()["error"]["code"] == -32700
    assert editor.process.wait(timeout=30) == 1


def test_a_bad_notification_is_logged(editor):
    editor.send(method="textDocument/didOpen", params={})
    assert editor.receive()["params"]["message"] == "`textDocument.uri` is missing"


def test_positions_out_of_range(editor):
    editor.type("lib/a.ak", "pub const one = 1")
    assert editor.ask("hover", "lib/a.ak", position={"line": 9, "character": 9})["result"] is None
    assert editor.ask("hover", "lib/a.ak", position={"line": -1})["error"]["code"] == -32602
    assert editor.ask("hover", "lib/closed.ak", position={})["result"] is None


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_positions_count_utf16_units(editor, mark, ending):
    lines = ['pub const a = (@"é😀", b)', 'pub const c = (@"😀😀", a, d)', ""]
    assert editor.diagnose("lib/a.ak", mark + ending.join(lines)) == [
        ("b", "unknown variable `b`"),
        ("d", "unknown variable `d`"),
    ]
    assert editor.definition("lib/a.ak", ", |a,") == ("lib/a.ak", 1, "a")


def test_memory_stays_flat(editor):
    def resident_after(edits):
        for edit in range(edits):
            editor.diagnose("lib/a.ak", f"// {'x' * 20000}\npub const a = unknown_{edit}\n")
            editor.ask("hover", "lib/a.ak", "const |a")
        status = Path(f"/proc/{editor.process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1])

    warm = resident_after(20)
    assert resident_after(200) < warm + 2048
