"""Whatever happens to the packs, the daemon serves what a cold start would."""
import json
import subprocess
import threading

import pytest
from failures import BOUND_BY_MODES, unlock
from harness import ASSETD, IS_SANITIZED, WATCHER, Game
from vandal import FOLDERS, Plugins, Vandal

STEPS = 60 if IS_SANITIZED else 150


def cold(game, *arguments):
    """The values and problems of a start that reads no more than the daemon may."""
    dump, check = (subprocess.run([*BOUND_BY_MODES, ASSETD, *words, *arguments], cwd=game.folder, capture_output=True,
                                  text=True).stdout for words in (["dump"], ["check", "--json"]))
    lines = map(json.loads, dump.split("\n")[:-1])
    return {line["address"]: line["value"] for line in lines}, json.loads(check)["problems"]


def settle(game, daemon, step):
    # A scan that was under way may see the first mark. The one that sees the second began after all edits.
    for mark in 1, 2:
        game.write("base/Server/Loot/Mark.json", {"N": [step, mark]})
        daemon.serves("Loot:Mark", {"N": [step, mark]})


@pytest.fixture(params=[1, 2])
def vandal(game, request):
    vandal = Vandal(game, request.param)
    vandal.reconfigure()
    yield vandal
    unlock(game.folder)


def test_after_random_edits_the_daemon_equals_dump_and_check_without_being_asked(game, vandal):
    daemon = game.serve(wrapper=BOUND_BY_MODES)
    numbers = []
    for step in range(STEPS):
        for _ in range(vandal.random.randint(1, 4)):
            vandal.strike()
        settle(game, daemon, step)
        values, problems = cold(game)
        assert daemon.values() == values, f"step {step}"
        assert daemon.json("PROBLEMS") == problems, f"step {step}"
        now = [key.casefold() for key in daemon.json("INDEX.TABLE", "Block")["keys"]]
        assert now[:len(numbers)] == numbers
        numbers = now
    assert daemon.json("STATUS")["watch"] == WATCHER and len(numbers) > STEPS // 15


def test_and_after_random_writes_it_equals_a_start_with_the_packs_in_memory_as_folders(game, vandal):
    def faults(problems):
        return sorted((problem["code"], problem["address"]) for problem in problems if "address" in problem)

    daemon = game.serve(wrapper=BOUND_BY_MODES)
    plugins = Plugins(vandal, daemon)
    try:
        for step in range(STEPS):
            for _ in range(vandal.random.randint(1, 4)):
                vandal.random.choice([vandal, plugins]).strike()
            settle(game, daemon, step)
            values, problems = cold(game, "-c", plugins.write_as_folders())
            assert daemon.values() == {**values, **plugins.generated(values)}, f"step {step}"
            assert faults(daemon.json("PROBLEMS")) == faults(problems), f"step {step}"
    finally:
        plugins.close()
    assert daemon.json("STATUS")["watch"] == WATCHER and len(plugins.accepted) >= 8


def test_what_was_kept_of_an_unreadable_folder_is_current_once_it_can_be_read(game, vandal):
    game.configure("removal_grace_ms: 0\nsettle_ms: 1")
    vandal.value = lambda store: {"N": vandal.random.randrange(100)}  # Never fails, so only the locks keep anything.
    vandal.break_file = vandal.reconfigure = vandal.lock
    daemon = game.serve(wrapper=BOUND_BY_MODES)
    for step in range(STEPS // 5):
        for turn in range(3):
            for _ in range(4):
                vandal.strike()
            settle(game, daemon, [step, turn])
        vandal.unlock()
        settle(game, daemon, step)
        assert (daemon.values(), daemon.json("PROBLEMS")) == cold(game), f"step {step}"


def test_a_reader_never_sees_two_generations_mixed(game):
    family = ["Block:Stone", *(f"Block:C{number}" for number in range(600))]
    game.block("Stone", {"N": 0})
    for number in range(600):
        game.block(f"C{number}", {"Parent": f"C{number // 2 - 1}" if number > 1 else "Stone"}, game.mod("a"))
    daemon = game.serve()
    done, mixtures = threading.Event(), []

    def read(addresses):
        client = daemon.client()
        while not done.is_set():
            mixtures.append(frozenset(client.mget(addresses)))
    # The short one is answered on the loop, and the long one off it.
    readers = [threading.Thread(target=read, args=[addresses]) for addresses in (family[::60], family)]
    for reader in readers:
        reader.start()
    try:
        for number in range(1, 60):
            game.block("Stone", {"N": number})
            daemon.ask("RELOAD")
    finally:
        done.set()
        for reader in readers:
            reader.join()
    assert {len(values) for values in mixtures} == {1} and len(set(mixtures)) > 10


def test_the_order_in_which_files_were_made_changes_nothing(game):
    vandal = Vandal(game, 3)
    game.mod("a")
    files = {vandal.place(store).relative_to(game.folder): vandal.value(store) for store in [*FOLDERS] * 20}
    results = []
    for copy in range(10):
        (game.folder / str(copy)).mkdir()
        twin = Game(game.folder / str(copy))
        twin.daemons = game.daemons
        twin.mod("a")
        for path in vandal.random.sample(list(files), len(files)):
            twin.write(path, files[path])
        daemon = twin.serve()
        results.append((daemon.values(), daemon.json("INDEX.TABLE", "Block")["keys"], daemon.ask("TAG.ID", "x")))
    assert all(result == results[0] for result in results)
