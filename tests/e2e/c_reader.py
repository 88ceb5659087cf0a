"""The C client's mapped reader, in a process of its own: tests/clients/c/probe.c."""
import json
import os
import subprocess

from harness import BUILD, PATIENCE


class Refused(Exception):
    """The reader did not open. It has the code and the message."""


class Probe:
    def __init__(self, address=None, file=None, timeout_ms=0, token=None):
        self.process = subprocess.Popen([BUILD / "clients/c/probe", address or "", file or "", str(timeout_ms)],
                                        env={**os.environ, **({"PROBE_TOKEN": token} if token else {})},
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8",
                                        errors="surrogateescape")
        if refusal := json.loads(self.process.stdout.readline()):
            self.close()
            raise Refused(refusal)

    def ask(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())

    def until(self, expected, *words):
        """Asks again each time that the reader's descriptor is readable."""
        while (answer := self.ask(*words)) != expected:
            assert self.ask("wait"), answer

    def close(self):
        """A sanitizer's report shows in the status."""
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        assert self.process.returncode == 0
