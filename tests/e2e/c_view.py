"""The C client's live view, in a process of its own: tests/clients/c/view_probe.c."""
import os

from harness import BUILD
from probes import LineProbe


class ViewProbe(LineProbe):
    def __init__(self, address, store, keep=None, snapshot=None, timeout_ms=0, token=None):
        """The address is HOST:PORT, or unix:PATH."""
        if address and not address.startswith("unix:"):
            address = f"tcp:{address}"
        super().__init__([BUILD / "clients/c/view_probe", address or "", store, keep or "", snapshot or "",
                          str(timeout_ms)], {**os.environ, **({"PROBE_TOKEN": token} if token else {})})

    def tick_until(self, condition):
        """Until the status passes. Gives (added, changed, removed) of each tick that has named a key."""
        named = []
        while True:
            tick = self.ask("tick")
            if any(lists := (tick["added"], tick["changed"], tick["removed"])):
                named.append(lists)
            if condition(status := self.ask("describe")):
                return named
            assert self.ask("wait"), status
