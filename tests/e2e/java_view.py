"""Asks the Java client's live view, through clients/java/test/assetd/ViewProbe.java."""
from java_probe import java_command
from probes import LineProbe


class ViewProbe(LineProbe):
    def __init__(self, address, store, keep=None):
        address = address if address.startswith("unix:") else f"tcp:{address}"
        super().__init__([*java_command(), "assetd.ViewProbe", address, store, str(keep or "")])
