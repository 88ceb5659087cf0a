"""Asks the Java client's mapped reader, through clients/java/test/assetd/Probe.java."""
import functools
import json
import subprocess

from harness import PATIENCE, ROOT


@functools.cache
def java_command():
    """The start of a command line. The quick compiler and the simple collector shorten each start."""
    subprocess.run([ROOT / "scripts/build-java"], check=True)
    return ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-cp", f"{ROOT}/build/java/*"]


class Probe:
    def __init__(self, address=None, file=None):
        self.process = subprocess.Popen([*java_command(), "assetd.Probe", address or "", str(file or "")],
                                        stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def ask(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        assert line, "the probe has ended; see its standard error"
        return json.loads(line)

    def close(self):
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        assert self.process.returncode == 0
