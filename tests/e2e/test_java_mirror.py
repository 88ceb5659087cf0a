"""The Java client on a read-only replica of a Redis server into which the daemon publishes."""
import contextlib

import pytest
from engines import Engine
from test_java import Director, java, stories  # noqa: F401 (java is a fixture)

PREFIX = "game/"
DATABASE = 2


@pytest.fixture(scope="module")
def servers():
    with Engine(database=DATABASE) as primary, Engine(primary=primary, database=DATABASE) as replica:
        yield primary, replica


class MirrorDirector(Director):
    def __init__(self, game, command, servers):
        self.primary, self.replica = servers
        super().__init__(game, command)
        self.mirror("FLUSHALL")
        self.configure(f"publish: redis://127.0.0.1:{self.primary.port}/{DATABASE}?prefix={PREFIX}")

    def port(self):
        return self.replica.port

    def mirror(self, *words):
        """Returns once the replica has it too."""
        assert self.primary.redis.pipeline(transaction=False).execute_command(*words).wait(1, 0).execute()[-1] == 1

    def detach_replica(self):
        self.replica.redis.execute_command("REPLICAOF", "NO", "ONE")

    def attach_replica(self):
        """It takes a whole new copy, and so passes on no message of the time between."""
        self.primary.catch_up(self.daemon, PREFIX)
        self.replica.redis.execute_command("REPLICAOF", "127.0.0.1", self.primary.port)

    def await_replica(self):
        self.replica.catch_up(self.daemon, PREFIX)


@pytest.mark.parametrize("story", [*stories("CacheStories"), *stories("MirrorStories")])
def test_on_a_replica(game, java, servers, story):  # noqa: F811
    director = MirrorDirector(game, java, servers)
    with contextlib.closing(director.cable):
        director.start()
        director.await_replica()
        director.play(story, f"redis://127.0.0.1:{director.cable.port}/{DATABASE}?prefix={PREFIX}")
