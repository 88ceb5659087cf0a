"""A client's mapped reader in a process of its own, which answers each line of words with a line of JSON."""
import json
import subprocess

from harness import PATIENCE


class LineProbe:
    def __init__(self, command, env=None):
        self.process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                                        encoding="utf-8", errors="surrogateescape")

    def read(self):
        line = self.process.stdout.readline()
        assert line, "the probe has ended; see its standard error"
        return json.loads(line)

    def ask(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        return self.read()

    def close(self):
        """A sanitizer's report shows in the status."""
        try:
            self.process.communicate(timeout=PATIENCE)
        finally:
            self.process.kill()
        assert self.process.returncode == 0
