"""The C client's mapped reader, in a process of its own: tests/clients/c/probe.c."""
import os

from harness import BUILD
from probes import LineProbe


class Refused(Exception):
    """The reader did not open. It has the code and the message."""


class Probe(LineProbe):
    def __init__(self, address=None, file=None, timeout_ms=0, token=None):
        super().__init__([BUILD / "clients/c/probe", address or "", file or "", str(timeout_ms)],
                         {**os.environ, **({"PROBE_TOKEN": token} if token else {})})
        if refusal := self.read():
            self.close()
            raise Refused(refusal)

    def until(self, expected, *words):
        """Asks again each time that the reader's descriptor is readable."""
        while (answer := self.ask(*words)) != expected:
            assert self.ask("wait"), answer
