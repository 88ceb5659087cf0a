"""A small client of `assetd lsp`, for tests that need to see each message."""
import json
import os
import queue
import re
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote, urlparse

import wine
from harness import ASSETD, PATIENCE, UNDER_WINE, assert_no_sanitizer_report

CURSOR = "‸"
CAPABILITIES = {
    "workspace": {"workspaceEdit": {"documentChanges": True, "resourceOperations": ["create", "rename"]}},
    "textDocument": {
        "completion": {"completionItem": {"snippetSupport": True, "documentationFormat": ["markdown"]}},
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "rename": {"prepareSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}


class Refusal(Exception):
    def __init__(self, error):
        super().__init__(error["message"])
        self.code = error["code"]


def lines_of(text):
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]*\Z", text)


def position_of(text, offset):
    before = re.split(r"\r\n|\r|\n", text[:offset])
    return {"line": len(before) - 1, "character": len(before[-1].encode("utf-16-le")) // 2}


def offset_of(text, position):
    lines = lines_of(text)
    start = lines[position["line"]].encode("utf-16-le")[:2 * position["character"]].decode("utf-16-le")
    return sum(map(len, lines[:position["line"]])) + len(start)


def text_in(text, span):
    return text[offset_of(text, span["start"]):offset_of(text, span["end"])]


def with_edits(text, edits):
    spans = [(offset_of(text, edit["range"]["start"]), offset_of(text, edit["range"]["end"]), number, edit["newText"])
             for number, edit in enumerate(edits)]
    for start, end, _, new in sorted(spans, reverse=True):
        text = text[:start] + new + text[end:]
    return text


def frame(body=None, **message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode() if body is None else body
    body = wine.to_windows_uris(body) if UNDER_WINE else body
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


def path_of(uri):
    return Path(unquote(urlparse(uri).path))


def outline_of_keys(folder):
    """An outline of the base game, from the shared lists of its names."""
    def rows(name):
        return [line.split("\t") for line in (folder / name).read_text(encoding="utf-8").splitlines()[1:]]

    keys = {}
    for store, key in rows("keys.tsv"):
        keys.setdefault(store, []).append(key)
    return {"format": "assetd-outline", "version": 1, "packs": ["Hytale:Hytale"], "keys": keys,
            "files": [f"Common/{path}" for path, in rows("common.tsv")],
            "translations": [key for key, in rows("translations.tsv")]}


class Editor:
    """Paths are from the workspace's folder. Use it in a `with`."""

    def __init__(self, folder, *arguments, capabilities=CAPABILITIES, settings=None, start=None, **options):
        """`start` replaces parameters of `initialize`, and False leaves that out. The options are Popen's."""
        self.folder = Path(folder)
        self.texts = {}
        self.version = self.last_id = 0
        self.notifications = []
        self.published = {}
        self.inbox = queue.Queue()
        self.log = tempfile.TemporaryFile("w+")
        self.process = subprocess.Popen([ASSETD, "lsp", *map(str, arguments)], stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=self.log, **{"cwd": folder, **options})
        threading.Thread(target=self.read_messages, daemon=True).start()
        if start is not False:
            self.welcome = self.ask("initialize", **{
                "processId": None, "rootUri": self.folder.as_uri(), "capabilities": capabilities,
                "initializationOptions": settings, **(start or {})})
            self.tell("initialized")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        try:
            if self.process.poll() is None:
                self.ask("shutdown")
                self.tell("exit")
                self.process.stdin.close()
                self.process.wait(PATIENCE)
        finally:
            self.process.kill()
            self.log.seek(0)
            assert_no_sanitizer_report(self.log.read())

    def read_messages(self):
        while header := self.process.stdout.readline():
            self.process.stdout.readline()
            body = self.process.stdout.read(int(header.split(b":")[1]))
            self.inbox.put(json.loads(wine.from_windows_uris(body) if UNDER_WINE else body))
        self.inbox.put(None)

    def write(self, data):
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send(self, **message):
        self.write(frame(**message))

    def receive(self):
        message = self.inbox.get(timeout=PATIENCE)
        assert message, "the server has ended"
        if "id" not in message:
            self.notifications.append(message)
        if message.get("method") == "textDocument/publishDiagnostics":
            self.published[message["params"]["uri"]] = message["params"]
        return message

    def until(self, condition):
        while not condition():
            self.receive()

    def settle(self):
        """Any answer, even a refusal, comes after the diagnostics of all edits before it, on disk too."""
        with suppress(Refusal):
            self.ask("$/nothing")

    def diagnostics(self, path):
        self.settle()
        return self.published.get(self.uri(path), {"diagnostics": []})["diagnostics"]

    def codes(self):
        """As last published, by path from the workspace's folder."""
        return {os.path.relpath(path_of(uri), self.folder): [each["code"] for each in params["diagnostics"]]
                for uri, params in self.published.items() if params["diagnostics"]}

    def shown(self):
        self.settle()
        return [each["params"]["message"] for each in self.notifications if each["method"] == "window/showMessage"]

    def tell(self, method, **params):
        self.send(method=method, params=params)

    def ask(self, method, **params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        while "method" in (message := self.receive()) or message["id"] != self.last_id:
            pass
        if "error" in message:
            raise Refusal(message["error"])
        return message["result"]

    def uri(self, path):
        return (self.folder / path).as_uri()

    def text(self, path):
        path = self.folder / path
        return self.texts[path] if path in self.texts else path.read_bytes().decode("utf-8-sig")

    def type(self, path, text):
        """Opens or changes a buffer. Returns the parameters for the place of CURSOR, if the text has one."""
        document = {"uri": self.uri(path)}
        typed = text.replace(CURSOR, "")
        self.version += 1
        if self.folder / path in self.texts:
            self.tell("textDocument/didChange", textDocument={**document, "version": self.version},
                      contentChanges=[{"text": typed}])
        else:
            self.tell("textDocument/didOpen",
                      textDocument={**document, "version": self.version, "languageId": "json", "text": typed})
        self.texts[self.folder / path] = typed
        return {"textDocument": document, "position": position_of(text, max(0, text.find(CURSOR)))}

    def close(self, path):
        del self.texts[self.folder / path]
        self.tell("textDocument/didClose", textDocument={"uri": self.uri(path)})

    def at(self, path, words, skip=0):
        """The parameters for the place where `words` first stand, and `skip` characters on."""
        text = self.text(path)
        return {"textDocument": {"uri": self.uri(path)}, "position": position_of(text, text.index(words) + skip)}
