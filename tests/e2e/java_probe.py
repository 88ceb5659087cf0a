"""Asks the Java client's mapped reader, through clients/java/test/assetd/Probe.java."""
import functools
import os
import subprocess

from harness import ROOT
from probes import LineProbe


@functools.cache
def java_command():
    """The start of a command line. The quick compiler and the simple collector shorten each start, but
    would mislead a benchmark."""
    subprocess.run([ROOT / "scripts/build-java"], check=True)
    quick = [] if os.environ.get("JAVA_AS_SHIPPED") else ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    return ["java", *quick, "-XX:-UsePerfData", "-cp", f"{ROOT}/build/java/*"]


class Probe(LineProbe):
    def __init__(self, address=None, file=None):
        super().__init__([*java_command(), "assetd.Probe", address or "", str(file or "")])
