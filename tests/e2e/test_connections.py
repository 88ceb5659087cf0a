import os
import socket

import pytest
import redis
from harness import Wire

BIG = {"Text": "x" * 100_000}


def test_a_long_pipeline_is_answered_even_after_its_sender_has_hung_up(game):
    wire = Wire(game.serve())
    wire.socket.sendall(b"PING\r\n" * 5000 + b"KEYS Block:E*\r\nECHO 'the end'\n")
    wire.socket.shutdown(socket.SHUT_WR)
    assert wire.read_to_end() == b"+PONG\r\n" * 5000 + b"*1\r\n$11\r\nBlock:Empty\r\n$7\r\nthe end\r\n"


def test_a_pipeline_gets_what_single_requests_get(game):
    for number in range(200):
        game.block(f"Straße{number}", {"N": number})
    wire = Wire(game.serve())
    requests = [[command, address] for number in range(0, 300, 7) for command in ("GET", "INDEX.OF")
                for address in (f"BLOCK:STRASSE{number}", f"Block#{number}", f"Item:Straße{number}", "Blok:x")]
    singly = [wire.ask(*words) for words in requests]
    wire.socket.sendall(b"".join(Wire.encode(*words) for words in requests))
    assert [wire.read() for _ in requests] == singly and singly[8] == '{"N":7}'


@pytest.mark.parametrize("request_bytes, reply", [
    (b"*1\r\n$x\r\n", b"-ERR Protocol error"),
    (b"*2\r\n$4\r\nECHO\r\n$33554433\r\n" + b"x" * 500_000, b"-ERR limit"),
    (b"x" * 70_000, b"-ERR limit"),
    (b"POST / HTTP/1.1\r\nHost: a\r\n\r\nPING\r\n", b""),
], ids=["malformed", "large", "endless line", "http"])
def test_a_request_that_cannot_be_read_ends_only_its_connection(game, request_bytes, reply):
    daemon = game.serve()
    wire = Wire(daemon)
    wire.socket.sendall(request_bytes)
    answer = wire.read_to_end()
    assert answer.startswith(reply) and b"PONG" not in answer
    assert daemon.redis.ping()


def test_a_reply_over_the_limit_is_an_error(game):
    game.configure("limits: {client_queue_bytes: 256KiB}")
    game.block("Big", BIG)
    wire = Wire(game.serve())
    assert "limit" in wire.ask("MGET", *["Block:Big"] * 3)
    assert "limit" in wire.ask("JSON.GET", "Block:Big", "$['Text','Text','Text']")
    assert len(wire.ask("MGET", *["Block:Big"] * 2)) == 2


def test_a_client_that_reads_gets_any_amount_and_one_that_does_not_is_dropped(game):
    game.configure("limits: {client_queue_bytes: 256KiB}")
    game.block("Big", BIG)
    daemon = game.serve()
    reader, idler = Wire(daemon), Wire(daemon)
    for wire in reader, idler:
        wire.socket.sendall(Wire.encode("GET", "Block:Big") * 300)
    assert all(len(reader.read()) > 100_000 for _ in range(300))
    daemon.logged(r"dropped client \d+, which does not read")
    assert len(idler.read_to_end()) < 3_000_000
    assert reader.ask("PING") == "PONG"


def test_the_largest_holder_goes_when_all_together_hold_too_much(game):
    game.configure("limits: {total_queue_bytes: 1MiB}")
    game.block("Big", BIG)
    daemon = game.serve()
    small, large = Wire(daemon), Wire(daemon)
    small.socket.sendall(b"*1\r\n$4\r\nPI")
    large.send("MGET", *["Block:Big"] * 50)
    daemon.logged("total_queue_bytes")
    small.socket.sendall(b"NG\r\n")
    assert small.read() == "PONG"


def test_the_number_of_clients_is_limited(game):
    game.configure("limits: {clients: 1}")
    daemon = game.serve()
    first = Wire(daemon)
    assert first.ask("PING") == "PONG"
    assert "max number of clients" in Wire(daemon).read()


def test_a_client_may_leave_while_its_command_runs(game):
    daemon = game.serve()
    for words in ["RELOAD"], ["KEYS", "*"], ["MULTI"]:
        wire = Wire(daemon)
        wire.send(*words)
        wire.close()
    assert daemon.json("RELOAD")["failed"] is False


def test_beyond_loopback_reads_need_the_token(game):
    refused = game.run("serve", "--listen", "tcp:0.0.0.0:0")
    assert refused.returncode == 2 and "token_file" in refused.stderr

    game.write("token", "s3cret\r\n")
    game.configure("token_file: token")
    daemon = game.serve(listen=["tcp:0.0.0.0:0"])
    wire = Wire(daemon, tcp=True)
    assert wire.ask("GET", "Block:Empty").startswith("NOAUTH")
    assert wire.ask("HELLO", 3).startswith("NOAUTH")
    assert wire.ask("AUTH", "s3crets3cret").startswith("WRONGPASS")
    assert wire.ask("HELLO", 3, "AUTH", "default", "s3cret")["proto"] == 3
    assert daemon.client(password="s3cret").get("Block:Empty") == "{}"
    with pytest.raises(redis.AuthenticationError):
        daemon.client().get("Block:Empty")
    address = f"127.0.0.1:{daemon.port}"
    assert game.run("get", "Block:Empty", "--connect", address).returncode == 2
    assert game.run("get", "Block:Empty", "--connect", address, "--token-file", "token").stdout == "{}\n"


def test_without_tokens_the_default_user_takes_any_password_and_gains_nothing(game):
    wire = Wire(game.serve(listen=["tcp:127.0.0.1:0"]), tcp=True)
    assert wire.ask("HELLO", 3, "AUTH", "default", "x")["proto"] == 3 and wire.ask("AUTH", "default", "x") == "OK"
    assert wire.ask("PACK.CREATE", "p").startswith("NOPERM")
    assert all("no token_file" in wire.ask("AUTH", *words) for words in (["x"], ["other", "x"]))


def test_a_hello_that_fails_changes_nothing(game):
    game.write("token", "s3cret")
    game.configure("token_file: token")
    wire = Wire(game.serve(listen=["tcp:127.0.0.1:0"]), tcp=True)
    assert wire.ask("HELLO", 3, "SETNAME", "a", "AUTH", "default", "x" * 100_000).startswith("WRONGPASS")
    assert wire.ask("HELLO", 3, "AUTH", "default", "s3cret", "SETNAME", "a b").startswith("ERR")
    assert wire.ask("CLIENT", "GETNAME") is None and wire.ask("PACK.CREATE", "p").startswith("NOAUTH")


def test_an_open_connection_may_read_once_no_token_is_required(game):
    game.write("token", "s3cret")
    game.configure("token_file: token\nrequire_token: true")
    daemon = game.serve()
    wire = Wire(daemon)
    assert wire.ask("PING").startswith("NOAUTH")
    game.configure("token_file: token")
    daemon.client(password="s3cret").execute_command("RELOAD")
    assert wire.ask("PING") == "PONG"


def test_what_cannot_be_answered_whole_is_not_answered_in_part(game):
    wire = Wire(game.serve())
    assert "limit" in wire.ask("COMMAND", "INFO", *["GET"] * 513)
    assert wire.ask("KEYS", "*\0x") == [] and wire.ask("KEYS", "*") != []


def test_the_socket_file_is_guarded_replaced_when_dead_and_removed_at_the_end(game):
    first = game.serve()
    assert os.stat(first.path).st_mode & 0o777 == 0o660
    taken = game.run("serve", "--state", "other", "--listen", "unix:s")
    assert taken.returncode == 2 and "in use" in taken.stderr and first.client().ping()
    first.stop(9)
    game.serve().stop()
    assert not os.path.exists(first.path)


@pytest.mark.parametrize("path, complaint", [
    ("x" * 108, "too long"), ("assetd.yaml", "no socket"), ("nowhere/s", "no such file")])
def test_an_unusable_socket_path_is_refused(game, path, complaint):
    result = game.run("serve", "--listen", f"unix:{path}")
    assert result.returncode == 2 and complaint in result.stderr
    assert (game.folder / "assetd.yaml").is_file()
