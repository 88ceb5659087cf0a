"""Socket activation. The tests play the service manager: they hold the sockets, and pass them to each run."""
import errno
import os
import select
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest
import redis
from harness import ASSETD, PATIENCE, Wire, assert_no_sanitizer_report
from web import Web

# Moves the descriptors to 3 and up, and becomes the daemon, whose process id it thus knows.
MANAGER = """
import fcntl, os, sys
given = [int(number) for number in sys.argv[1].split()]
copies = [fcntl.fcntl(number, fcntl.F_DUPFD_CLOEXEC, 100) for number in given]
for number in given:
    os.close(number)
for number, copy in enumerate(copies, 3):
    os.dup2(copy, number)
os.execve(sys.argv[2], sys.argv[2:], {"LISTEN_PID": str(os.getpid()), "LISTEN_FDS": str(len(given)), **os.environ})
"""
GET = Wire.encode("GET", "Block:Stone")
HTTP_GET = b"GET /v1/assets/Block/Stone HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
STONE = b'{"N":1}'


@pytest.fixture
def hold(game):
    """Makes a listening socket: at a path in the game's folder, or on a free port of an address."""
    game.block("Stone", STONE)
    with ExitStack() as held:
        def listen(place, **options):
            if place.endswith(".sock"):
                server = socket.create_server(str(game.folder / place), family=socket.AF_UNIX, backlog=1024)
            else:
                family = socket.AF_INET6 if ":" in place else socket.AF_INET
                server = socket.create_server((place, 0), family=family, backlog=1024, **options)
            return held.enter_context(server)
        yield listen


def port(server):
    return server.getsockname()[1]


def passing(*sockets, **variables):
    numbers = [each.fileno() for each in sockets]
    return {"wrapper": [sys.executable, "-S", "-c", MANAGER, " ".join(map(str, numbers))], "pass_fds": numbers,
            "env": {**os.environ, **variables}}


def refusal(game, *sockets, listen="unix:s", **variables):
    options = passing(*sockets, **variables)
    result = subprocess.run([*options.pop("wrapper"), ASSETD, "serve", "--listen", listen], cwd=game.folder,
                            capture_output=True, text=True, timeout=PATIENCE, **options)
    assert_no_sanitizer_report(result.stderr)
    assert result.returncode == 2, result.stderr
    return result.stderr


def connect(server):
    client = socket.socket(server.family)
    client.settimeout(PATIENCE)
    client.connect(server.getsockname())
    return client


def finds_stone(client):
    """False if the connection ends first."""
    reply = b""
    while STONE not in reply and (more := client.recv(4096)):
        reply += more
    return STONE in reply


def ask(server, request):
    with connect(server) as client:
        client.sendall(request)
        return finds_stone(client)


@pytest.fixture
def three(game, hold):
    """Each kind of socket with a request for it, and a function that starts a daemon on them."""
    requests = {hold("held.sock"): GET, hold("127.0.0.1"): GET, hold("127.0.0.1"): HTTP_GET}
    _, tcp, http = requests
    listen = ["unix:held.sock", f"tcp:127.0.0.1:{port(tcp)}", f"http:127.0.0.1:{port(http)}"]
    return requests, lambda: game.serve(listen=listen, **passing(*reversed(requests)))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL], ids=lambda how: how.name)
def test_restarts_refuse_none_of_the_clients_that_keep_connecting(three, how):
    requests, start = three
    is_over = threading.Event()
    answers = {server: threading.Event() for server in requests}

    def keep_asking(server):
        """Counts the connections that ended without an answer. A refusal is raised."""
        cut = 0
        while not is_over.is_set():
            try:
                assert ask(server, requests[server])
                answers[server].set()
            except (AssertionError, ConnectionResetError, BrokenPipeError):
                cut += 1
        return cut

    daemon = start()
    with ThreadPoolExecutor() as pool:
        clients = [pool.submit(keep_asking, server) for server in requests]
        try:
            for _ in range(3):
                daemon.stop(how)
                for answer in answers.values():
                    answer.clear()
                daemon = start()
                assert all(answer.wait(PATIENCE) for answer in answers.values())
        finally:
            is_over.set()
    # A kill ends the one connection that each client may have open.
    assert max(client.result() for client in clients) <= (3 if how == signal.SIGKILL else 0)


def test_clients_that_come_before_the_daemon_are_answered_from_its_first_load(game, three):
    requests, start = three
    with ExitStack() as stack:
        early = [(stack.enter_context(connect(server)), request) for server, request in requests.items()]
        for client, request in early:
            client.sendall(request)
        daemon = start()
        assert [finds_stone(client) for client, _ in early] == [True] * 3
    listen = ["unix:held.sock", f"tcp:127.0.0.1:{daemon.port}", f"http:127.0.0.1:{daemon.http_port}"]
    assert daemon.json("STATUS")["listen"] == listen and "inherited" not in daemon.log


def test_a_stop_answers_a_client_that_has_just_connected_and_leaves_later_ones_to_the_next_run(three):
    requests, start = three
    server = next(iter(requests))
    daemon = start()
    with connect(server) as accepted:
        assert ask(server, GET)
        daemon.process.terminate()
        daemon.logged("stopping on SIGTERM")
        with connect(server) as later:
            later.sendall(GET)
            accepted.sendall(GET)
            assert finds_stone(accepted)
            daemon.stop()
            assert not select.select([later], [], [], 0)[0]
            start()
            assert finds_stone(later)


def test_a_silent_client_does_not_keep_the_daemon_from_stopping(three):
    requests, start = three
    server = next(iter(requests))
    daemon = start()
    with connect(server) as silent:
        assert ask(server, GET)
        daemon.stop()
        assert silent.recv(1) == b""


def test_the_file_of_an_inherited_socket_is_left_as_it_is_under_any_name(game, hold):
    server = hold("held.sock")
    file = game.folder / "held.sock"
    file.chmod(0o604)
    before = file.stat()
    (game.folder / "link").symlink_to(".")
    daemon = game.serve(listen=["unix:link/held.sock", "unix:own"], **passing(server))
    assert daemon.json("STATUS")["listen"] == ["unix:link/held.sock", "unix:own"]
    daemon.stop()
    assert (file.stat().st_ino, file.stat().st_mode) == (before.st_ino, before.st_mode)
    assert not (game.folder / "own").exists()


def test_listen_decides_the_protocol_and_then_the_name(game, hold):
    listed, named, plain, path = hold("127.0.0.1"), hold("127.0.0.1"), hold("127.0.0.1"), hold("held.sock")
    daemon = game.serve(listen=[f"tcp:localhost:{port(listed)}"],
                        **passing(named, plain, listed, path, LISTEN_FDNAMES="http:assetd.socket:http:other"))
    unlisted = [f"http:127.0.0.1:{port(named)}", f"tcp:127.0.0.1:{port(plain)}", f"unix:{path.getsockname()}"]
    assert daemon.json("STATUS")["listen"] == [f"tcp:127.0.0.1:{port(listed)}", *unlisted]
    assert ask(listed, GET) and ask(named, HTTP_GET) and ask(plain, GET) and ask(path, GET)
    assert all(f"warning: {address} was inherited" in daemon.log for address in unlisted)


def test_systemd_s_own_tool_can_start_it(game):
    game.block("Stone", STONE)
    command = ["systemd-socket-activate", "-l", game.folder / "s", ASSETD, "serve", "--listen", "unix:s"]
    with subprocess.Popen(command, cwd=game.folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert "Listening on" in process.stderr.readline()
            with redis.Redis(unix_socket_path=str(game.folder / "s"), socket_timeout=PATIENCE) as client:
                assert client.get("Block:Stone") == STONE
        finally:
            process.terminate()
        assert process.wait(PATIENCE) == 0


def test_access_is_as_on_a_socket_that_the_daemon_has_bound(game, three):
    daemon = three[1]()
    assert daemon.ask("ALLOC.NEW", "Block", "{}")
    wire, web = Wire(daemon, tcp=True), Web(daemon)
    assert wire.ask("ALLOC.NEW", "Block", "{}").startswith(("NOAUTH", "NOPERM"))
    assert web.status("/v1/status") == 200 and web.status("/v1/status", headers={"Host": "example.com"}) == 403
    wire.close()
    web.close()


def test_a_port_beyond_loopback_needs_the_token_whatever_listen_says(game, hold):
    server = hold("0.0.0.0")
    listen = f"tcp:127.0.0.1:{port(server)}"
    assert "0.0.0.0, beyond loopback, needs a token_file" in refusal(game, server, listen=listen)
    game.write("token", "secret")
    daemon = game.serve("--token-file", "token", listen=[listen], **passing(server))
    wire = Wire(daemon, tcp=True)
    assert wire.ask("GET", "Block:Stone").startswith("NOAUTH") and wire.ask("AUTH", "secret") == "OK"
    assert wire.json("STATUS")["listen"] == [f"tcp:0.0.0.0:{port(server)}"]
    wire.close()


@pytest.mark.parametrize("place, written", [("::1", "[0:0::0001]"), ("::", "0.0.0.0")])
def test_an_ipv6_socket_stands_in_for_each_address_that_it_answers_at(game, hold, place, written):
    try:
        server = hold(place, dualstack_ipv6=place == "::")
    except (OSError, ValueError):
        pytest.skip("this host has no IPv6")
    game.write("token", "secret")
    daemon = game.serve("--token-file", "token", listen=[f"http:{written}:{port(server)}", "unix:s"], **passing(server))
    assert daemon.json("STATUS")["listen"] == [f"http:[{place}]:{port(server)}", "unix:s"]


def test_a_wider_address_in_listen_is_a_fault_that_no_retry_mends(game, hold):
    server = hold("127.0.0.1")
    game.write("token", "secret")
    game.configure("token_file: token")
    assert "an inherited socket has that port" in refusal(game, server, listen=f"tcp:0.0.0.0:{port(server)}")


def test_a_decoding_process_gets_neither_the_sockets_nor_the_variables(game, hold):
    server = hold("held.sock")
    game.common("Broken.png", b"no image")
    daemon = game.serve(listen=["unix:held.sock"], **passing(server, LISTEN_FDNAMES="assetd.socket"))
    daemon.ask("MEDIA.WAIT", daemon.ask("MEDIA.LOAD", "Broken.png", "PIXELS"))
    children = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if f"\nPPid:\t{daemon.process.pid}\n" in (process / "status").read_text():
                children.append(process)
        except OSError as error:
            assert error.errno in (errno.ENOENT, errno.ESRCH)
    assert children
    for child in children:
        assert b"LISTEN_" not in (child / "environ").read_bytes()
        assert f"socket:[{os.fstat(server.fileno()).st_ino}]" not in map(os.readlink, (child / "fd").iterdir())


def test_a_wrong_descriptor_ends_the_start_with_the_reason(game, hold):
    good = hold("held.sock")
    with (socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as datagrams, socket.socket() as idle,
          connect(good) as connection, open(game.folder / "assetd.yaml") as file,
          socket.create_server(f"\0{game.folder}", family=socket.AF_UNIX) as abstract):
        for wrong, reason in [(datagrams, "is not a stream socket"), (idle, "is not listening"),
                              (connection, "is not listening; pass the listening socket itself, with Accept=no"),
                              (file, "is not a socket"), (abstract, "is an abstract socket")]:
            assert f"descriptor 4 {reason}" in refusal(game, good, wrong)
    assert "HTTP is served only over TCP" in refusal(game, good, LISTEN_FDNAMES="http")
    assert "LISTEN_FDNAMES" in refusal(game, good, LISTEN_FDNAMES="one:two")
    assert "LISTEN_FDS" in refusal(game, good, LISTEN_FDS="90")
    assert not (game.folder / ".assetd").exists()


@pytest.mark.parametrize("variables", [{"LISTEN_PID": "1"}, {"LISTEN_FDS": "0"}], ids=["for another process", "none"])
def test_sockets_that_are_not_meant_for_the_daemon_are_ignored(game, hold, variables):
    assert game.serve(**passing(hold("held.sock"), **variables)).json("STATUS")["listen"] == ["unix:s"]
