"""The Java client on a read-only replica of a Redis server into which the daemon publishes."""
import contextlib
import socket
import subprocess

import pytest
import redis

from harness import PATIENCE
from test_java import Director, java, stories  # noqa: F401 (java is a fixture)

PREFIX = "game/"
DATABASE = 2


@contextlib.contextmanager
def redis_server(folder, ready_line, *options):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", folder,
               "--repl-diskless-sync-delay", "0", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any(ready_line in line for line in server.stdout)
            yield redis.Redis("127.0.0.1", port, DATABASE, decode_responses=True, socket_timeout=PATIENCE)
        finally:
            server.kill()


def port_of(server):
    return server.connection_pool.connection_kwargs["port"]


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with redis_server(tmp_path_factory.mktemp("primary"), "Ready to accept") as primary, \
            redis_server(tmp_path_factory.mktemp("replica"), "Finished with success",
                         "--replicaof", "127.0.0.1", str(port_of(primary))) as replica:
        yield primary, replica


class MirrorDirector(Director):
    def __init__(self, game, command, servers):
        self.primary, self.replica = servers
        super().__init__(game, command)
        self.mirror("FLUSHALL")
        self.configure(f"publish: redis://127.0.0.1:{port_of(self.primary)}/{DATABASE}?prefix={PREFIX}")

    def port(self):
        return port_of(self.replica)

    def mirror(self, *words):
        """Returns once the replica has it too."""
        assert self.primary.pipeline(transaction=False).execute_command(*words).wait(1, 0).execute()[-1] == 1

    def detach_replica(self):
        self.replica.execute_command("REPLICAOF", "NO", "ONE")

    def attach_replica(self):
        """It takes a whole new copy, and so passes on no message of the time between."""
        self.await_daemon(self.primary)
        self.replica.execute_command("REPLICAOF", "127.0.0.1", port_of(self.primary))

    def await_replica(self):
        self.await_daemon(self.replica)

    def await_daemon(self, server):
        with server.pubsub() as messages:
            messages.subscribe("assets")
            while messages.get_message(timeout=PATIENCE):
                if server.hget(f"{PREFIX}assetd", "cursor") == self.daemon.json("STATUS")["cursor"]:
                    return
        raise AssertionError(f"the mirror does not catch up; the log is:\n{self.daemon.log}")


@pytest.mark.parametrize("story", [*stories("CacheStories"), *stories("MirrorStories")])
def test_on_a_replica(game, java, servers, story):  # noqa: F811
    director = MirrorDirector(game, java, servers)
    with contextlib.closing(director.cable):
        director.start()
        director.await_replica()
        director.play(story, f"redis://127.0.0.1:{director.cable.port}/{DATABASE}?prefix={PREFIX}")
