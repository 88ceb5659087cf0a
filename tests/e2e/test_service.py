"""What a service manager, a log collector and a shell need."""
import json
import os
import re
import select
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest
from harness import ASSETD, PATIENCE, ROOT


def test_the_service_manager_hears_of_readiness_reloads_and_the_end(game):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(str(game.folder / "notify"))
        manager.settimeout(PATIENCE)
        game.configure("watch: off")
        daemon = game.serve(env={**os.environ, "NOTIFY_SOCKET": str(game.folder / "notify")})
        assert manager.recv(100) == b"READY=1"
        game.block("Stone", {})
        daemon.process.send_signal(signal.SIGHUP)
        assert [manager.recv(100), manager.recv(100)] == [b"RELOADING=1", b"READY=1"]
        assert daemon.get("Block:Stone") == {}
        daemon.stop()
        assert manager.recv(100) == b"STOPPING=1"


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT], ids=lambda number: number.name)
def test_no_signal_kills_a_daemon_that_is_stopping(game, number):
    daemon = game.serve()
    daemon.process.terminate()
    while daemon.process.poll() is None:
        daemon.process.send_signal(number)
    daemon.stop()


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGINT], ids=lambda number: number.name)
def test_nor_one_that_is_starting(game, number):
    os.mkfifo(game.folder / "token")
    writer = os.open(game.folder / "token", os.O_RDWR)
    command = [ASSETD, "serve", "--listen", "unix:s", "--token-file", "token"]
    with subprocess.Popen(command, cwd=game.folder, stderr=subprocess.PIPE, text=True) as process:
        # It has taken the token's start out of the pipe, and waits for the rest.
        os.write(writer, b"secret")
        while select.select([writer], [], [], 0)[0] and process.poll() is None:
            os.sched_yield()
        process.send_signal(number)
        os.close(writer)
        if number == signal.SIGHUP:
            assert any("ready:" in line for line in process.stderr)
            process.terminate()
        assert process.wait(PATIENCE) == 0


def assert_systemd_retries(result):
    [final] = re.findall(r"^RestartPreventExitStatus=(.*)", (ROOT / "packaging/assetd.service.in").read_text(), re.M)
    assert result.returncode == 75 and "75" not in final.split() and "backup" not in result.stderr


@pytest.mark.parametrize("kind", ["EXCLUSIVE", "IMMEDIATE"])
def test_a_ledger_that_another_program_holds_is_worth_another_start(game, kind):
    game.serve().stop()
    game.block("New", {})
    with closing(sqlite3.connect(game.folder / ".assetd/ledger.db")) as ledger:
        ledger.execute(f"BEGIN {kind}")
        assert_systemd_retries(game.run("serve", "--listen", "unix:s"))
    assert game.serve().ask("INDEX.OF", "Block:New") == 2


@pytest.mark.parametrize("scheme", ["tcp", "http"])
def test_so_is_a_port_in_use_unless_the_fault_is_there_to_stay(game, scheme):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = f"--listen={scheme}:127.0.0.1:{other.getsockname()[1]}"
        assert_systemd_retries(game.run("serve", port))
        game.serve()
        assert game.run("serve", "--state", "other", port, "--listen=unix:s").returncode == 2
    assert game.run("serve", "--state", "other", port, port).returncode == 2


@pytest.mark.parametrize("settings, options", [("log_format: json", []), ("", ["--json"])])
def test_each_line_of_the_log_can_be_json(game, settings, options):
    game.configure(settings)
    game.block('A"\n\x1b[2J', "{")
    daemon = game.serve(*options, listen=["unix:s", "tcp:127.0.0.1:0"])
    daemon.stop()
    lines = [json.loads(line) for line in daemon.lines]
    assert all(list(line) == ["time", "level", "message"] and line["message"].isprintable() for line in lines)
    assert [line["level"] for line in lines if "[syntax]" in line["message"]] == ["error"]
    assert [line["level"] for line in lines if "ready:" in line["message"]] == ["info"]


@pytest.mark.parametrize("section, words", [
    (1, ["used-by ADDRESS", "--token-file FILE", "For diff."]),
    (5, ["publish_password_file", "Default: 16MiB.", "${Member|1}", "fov_degrees"]),
    (7, ["REF.SET base path json", "GET /v1/events", "parent-cycle"]),
])
def test_a_man_page_renders_without_warnings(game, section, words):
    page = subprocess.run(["groff", "-man", "-ww", "-Tascii", "-P-cbu", "-rLL=500n"], capture_output=True, text=True,
                          input=game.run("man", section).stdout)
    assert page.stderr == "" and [word for word in words if word not in page.stdout] == []


def complete_in_bash(folder, line):
    script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _assetd; printf "%s\\n" "${COMPREPLY[@]}"'
    return ["bash", "-c", script, folder / "_assetd", *line.split(" ")]


def complete_in_fish(folder, line):
    return ["fish", "--no-config", "-c", "source $argv[1]; complete -C $argv[2] | cut -f1", folder / "_assetd", line]


def complete_in_zsh(folder, line):
    # Only a line editor completes, so it types into a second shell on a terminal of its own.
    script = r"""
        zmodload zsh/zpty; zpty z zsh -f
        zpty -w z "fpath=($1 \$fpath); autoload compinit; compinit -u -D; assetd() { print -- \$@[-1] >$1/word; exit }"
        zpty -w z "$2"$'\t'
        zpty -r z >&2; cat $1/word"""
    return ["zsh", "-f", "-c", script, "zsh", folder, line]


@pytest.mark.parametrize("shell", [complete_in_bash, complete_in_zsh, complete_in_fish])
@pytest.mark.parametrize("line, word", [
    ("assetd expl", "explain"), ("assetd check --sa", "--sarif"), ("assetd index ex", "export"),
])
def test_a_shell_completes_from_the_tables(game, shell, line, word):
    game.write("_assetd", game.run("completion", shell.__name__.split("_")[-1]).stdout)
    home = {"PATH": f"{os.path.dirname(ASSETD)}:{os.environ['PATH']}", "HOME": str(game.folder), "TERM": "dumb"}
    result = subprocess.run(shell(game.folder, line), capture_output=True, text=True, timeout=PATIENCE, env=home,
                            cwd=game.folder / "mods")
    assert result.stdout.split() == [word], result.stderr
