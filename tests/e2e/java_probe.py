"""Asks the Java client's mapped reader, through clients/java/test/assetd/Probe.java."""
import functools
import subprocess

from harness import ROOT
from probes import LineProbe


@functools.cache
def java_command():
    """The start of a command line. The quick compiler and the simple collector shorten each start."""
    subprocess.run([ROOT / "scripts/build-java"], check=True)
    return ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", f"{ROOT}/build/java/*"]


class Probe(LineProbe):
    def __init__(self, address=None, file=None):
        super().__init__([*java_command(), "assetd.Probe", address or "", str(file or "")])
