"""A small editor: it speaks the protocol to the server over pipes."""

import json
import os
import re
import select
import subprocess
from pathlib import Path
from urllib.parse import unquote, urlparse

LINE_END = re.compile(r"\r\n|\r|\n")


def frame(body):
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


def position(text, marked):
    """Where `|` stands in `marked`, a piece of `text`."""
    offset = text.index(marked.replace("|", "", 1)) + marked.index("|")
    lines = LINE_END.split(text[:offset])
    return {"line": len(lines) - 1, "character": len(lines[-1].encode("utf-16-le")) // 2}


def offset_of(text, place):
    start = [0, *(end.end() for end in LINE_END.finditer(text))][place["line"]]
    units = text[start:].encode("utf-16-le")[: 2 * place["character"]]
    return start + len(units.decode("utf-16-le"))


def covered(text, span):
    return text[offset_of(text, span["start"]) : offset_of(text, span["end"])]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: -offset_of(text, edit["range"]["start"])):
        start, end = (offset_of(text, edit["range"][side]) for side in ("start", "end"))
        text = text[:start] + edit["newText"] + text[end:]
    return text


class Client:
    def __init__(self, command, root):
        self.root = root
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, cwd=root
        )
        self.unread = b""
        self.count = 0
        self.texts = {}
        self.published = {}

    def stop(self):
        self.process.stdin.close()
        self.process.stdout.close()
        return self.process.wait(timeout=30)

    def write(self, data):
        while data:
            data = data[self.process.stdin.write(data) :]

    def send(self, **message):
        self.write(frame(json.dumps({"jsonrpc": "2.0", **message}).encode()))

    def receive(self):
        while True:
            header = re.match(rb"Content-Length: (\d+)\r\n\r\n", self.unread)
            if header and len(self.unread) >= (end := header.end() + int(header[1])):
                message = json.loads(self.unread[header.end() : end])
                self.unread = self.unread[end:]
                if message.get("method") == "textDocument/publishDiagnostics":
                    self.published[self.name(message["params"]["uri"])] = message["params"]
                return message
            assert select.select([self.process.stdout], [], [], 30)[0], "the server is silent"
            more = os.read(self.process.stdout.fileno(), 1 << 16)
            assert more, "the server has ended"
            self.unread += more

    def request(self, method, **params):
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while (message := self.receive()).get("id") != self.count:
            pass
        return message

    def name(self, uri):
        return str(path_of(uri).relative_to(self.root))

    def document(self, name):
        return {"uri": (self.root / name).as_uri()}

    def text(self, name):
        return self.texts[name] if name in self.texts else (self.root / name).read_text()

    def save(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)

    def type(self, name, text):
        """Opens or changes a document, and returns its version."""
        self.count += 1
        document = {**self.document(name), "version": self.count}
        if name in self.texts:
            params = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.send(method="textDocument/didChange", params=params)
        else:
            params = {"textDocument": {**document, "text": text}}
            self.send(method="textDocument/didOpen", params=params)
        self.texts[name] = text
        return self.count

    def diagnose(self, name, text):
        """Types the text, and returns the diagnostics that follow."""
        version = self.type(name, text)
        while self.published.get(name, {}).get("version") != version:
            self.receive()
        self.request("test/drain")
        return self.shown(name)

    def shown(self, name):
        """The (text underlined, first line of the message) of each diagnostic."""
        return [
            (covered(self.text(name), each["range"]), each["message"].split("\n")[0])
            for each in self.published[name]["diagnostics"]
        ]

    def ask(self, method, name, marked=None, **params):
        if marked:
            params["position"] = position(self.text(name), marked)
        return self.request(f"textDocument/{method}", textDocument=self.document(name), **params)

    def hover(self, name, marked):
        return self.ask("hover", name, marked)["result"]["contents"]["value"]

    def place(self, location):
        """(file, line from 1, text)"""
        name = self.name(location["uri"])
        span = location["range"]
        return name, span["start"]["line"] + 1, covered(self.text(name), span)

    def definition(self, name, marked):
        return self.place(self.ask("definition", name, marked)["result"])

    def references(self, name, marked, declaration=True):
        answer = self.ask("references", name, marked, context={"includeDeclaration": declaration})
        return [self.place(location) for location in answer["result"]]

    def completions(self, name, text):
        """Of a whole text, with `|` at the cursor."""
        self.type(name, text.replace("|", "", 1))
        return [item["label"] for item in self.ask("completion", name, text)["result"]]

    def applied(self, edit):
        return {
            self.name(uri): edited(self.text(self.name(uri)), edits)
            for uri, edits in edit["changes"].items()
        }

    def rename(self, name, marked, new):
        """The new text of each file, or the refusal."""
        answer = self.ask("rename", name, marked, newName=new)
        return answer["error"]["message"] if "error" in answer else self.applied(answer["result"])

    def fixes(self, name, marked):
        place = position(self.text(name), marked)
        actions = self.ask("codeAction", name, range={"start": place, "end": place})["result"]
        return [self.applied(action["edit"])[name] for action in actions]

    def outline(self, name):
        def names(symbols):
            return {symbol["name"]: names(symbol["children"]) for symbol in symbols}

        return names(self.ask("documentSymbol", name)["result"])
