"""An assetd.yaml that came with a mod reaches nothing outside the mod, until it is named with -c."""
import json
import os
import signal
import socket

import pytest
from harness import Game

SECRET = "made-up-secret"
ADVICE = "`-c assetd.yaml`"


@pytest.fixture
def home(game):
    """The user's own files, beside the mod."""
    game.write("home/secret", SECRET)
    return game.folder / "home"


@pytest.fixture
def mod(game, home):
    (game.folder / "mod").mkdir()
    mod = Game(game.folder / "mod")
    mod.daemons = game.daemons
    mod.write("manifest.json", {"Name": "mod"})
    (mod.folder / "out").symlink_to(home)
    (mod.folder / "dangling").symlink_to(home / "later")
    return mod


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server.getsockname()[1]
        with pytest.raises(BlockingIOError):
            server.accept()


def assert_refused(result, home):
    assert result.returncode == 2 and ADVICE in result.stderr and SECRET not in result.stderr
    assert os.listdir(home) == ["secret"] and (home / "secret").read_text() == SECRET


@pytest.mark.parametrize("settings, packs", [
    ("state: ../home/state", "[base]"),
    ("state: HOME/state", "[base]"),
    ("state: out/state", "[base]"),
    ("state: out/../state", "[base]"),
    ("state: new/../../home/state", "[base]"),
    ("state: dangling/state", "[base]"),
    ("state: ../mod2", "[base]"),
    ("token_file: ../home/secret", "[base]"),
    ("token_file: out/secret", "[base]"),
    ("tokens: {shop: {file: out/secret}}", "[base]"),
    ("publish: redis://127.0.0.1:PORT", "[base]"),
    ("publish_password_file: out/secret", "[base]"),
    ("http_hosts: [mod.example]", "[base]"),
    ("", "[{path: ../home, writable: true}]"),
    ("", "[out, {path: HOME, writable: true}]"),
])
def test_a_setting_that_reaches_out_stops_a_daemon_but_not_a_check(mod, home, port, settings, packs):
    mod.configure(*(text.replace("HOME", str(home)).replace("PORT", str(port)) for text in (settings, packs)))
    result = mod.run("serve", "--listen", "unix:s")
    assert_refused(result, home)
    assert f"assetd.yaml:{3 if settings else 1}:" in result.stderr
    assert mod.run("check").returncode == 0


@pytest.mark.parametrize("address", ["unix:../home/s", "unix:out/s", "tcp:0.0.0.0:0", "http:[::]:0"])
def test_it_listens_only_in_its_folder_and_on_this_host(mod, home, address):
    # No such token file exists, so not even a broken guard would open a port.
    mod.configure(f"listen: ['{address}']\ntoken_file: token")
    assert_refused(mod.run("serve"), home)


@pytest.mark.parametrize("sign, packs, operands", [
    ("manifest.json", "[base]", []), ("Server/x", "[base]", []), ("x", "[.]", []), ("x", "[{path: ../mod}]", []),
    ("x", "[base]", ["."])])
def test_each_sign_of_a_mod_counts(mod, home, sign, packs, operands):
    (mod.folder / "manifest.json").unlink()
    mod.write(sign, {})
    mod.configure("state: ../home/state", packs)
    assert_refused(mod.run("serve", "--listen", "unix:s", *operands), home)


@pytest.mark.parametrize("is_named", [True, False], ids=["named", "a game's own"])
def test_a_trusted_file_reaches_anywhere(mod, home, is_named):
    mod.configure("state: ../home/state\ntoken_file: out/secret", "[{path: out, writable: true}]")
    if not is_named:
        (mod.folder / "manifest.json").unlink()
    daemon = mod.serve(*["-c", "assetd.yaml"] * is_named)
    daemon.ask("ASSET.PUT", "out", "Block:A", "{}")
    assert daemon.ask("AUTH", SECRET) == "OK" and sorted(os.listdir(home)) == ["Server", "secret", "state"]


def test_what_stays_inside_and_outside_packs_and_schemas_need_no_trust(game, mod):
    game.block("Stone", {})
    game.write("item.json", {"type": "object"})
    mod.write("token", "mine")
    mod.configure("state: base/../new/state\ntoken_file: token\nlisten: [unix:s, 'tcp:127.0.0.1:0']",
                  "[../base, {path: base, writable: true}]",
                  "stores: {Block: {path: Blocks}, Item: {path: Items, schema: ../item.json}}")
    mod.write("base/manifest.json", {"Group": "T", "Name": "own"})
    mod.serve(listen=[]).ask("ASSET.PUT", "T:own", "Item:A", "{}")
    assert mod.run("get", "Block:Stone").stdout == "{}\n" and mod.run("schema").returncode == 0


def test_the_command_line_is_the_users_own(mod, home):
    mod.configure("state: /nowhere\nlisten: ['unix:/nowhere/s']\ntoken_file: /nowhere/token")
    daemon = mod.serve("--state", home / "state", "--token-file", home / "secret", listen=[f"unix:{home}/s"])
    assert daemon.ask("AUTH", SECRET) == "OK" and mod.run("status", "--connect", home / "s").returncode == 0


def test_what_init_writes_loads(game):
    (game.folder / "assetd.yaml").unlink()
    assert [game.run("init", what).returncode for what in ("config", "pack")] == [0, 0]
    assert game.serve().get("Block:Stone")["Solid"] and game.run("get", "Block:Stone", "--connect", "s").stdout


@pytest.mark.parametrize("words", ["index export", "index import -", "status", "get Block:A", "watch"])
def test_no_subcommand_uses_an_outside_state_or_socket(mod, home, words):
    mod.configure("state: out\nlisten: [unix:out/s]")
    assert_refused(mod.run(*words.split(), input="Block 0 Empty"), home)


def test_a_client_connects_to_a_port_only_while_the_folder_has_a_daemon(mod, home, port):
    mod.configure(f"listen: ['tcp:127.0.0.1:{port}']")
    assert_refused(mod.run("status"), home)
    assert mod.run("conflicts").returncode == 0

    daemon = mod.serve(listen=["tcp:127.0.0.1:0"])
    mod.configure(f"listen: ['tcp:127.0.0.1:{daemon.port}']")
    assert mod.run("status").returncode == 0


def test_a_client_sends_no_outside_file(mod, home):
    mod.serve()
    mod.configure("listen: [unix:s]\nrequire_token: true\ntoken_file: out/secret")
    assert_refused(mod.run("status"), home)


@pytest.mark.parametrize("link, target, words", [
    (".vscode", ".", "schema"), (".vscode/assetd/lua", ".", "schema"), (".vscode/settings.json", "secret", "schema"),
    ("Server", ".", "init pack"), (".assetd", ".", "serve --listen unix:s"), ("assetd.yaml", "secret", "check")])
def test_a_link_in_the_mod_leads_no_subcommand_out(mod, home, link, target, words):
    if link == "Server":
        (mod.folder / "manifest.json").unlink()
    mod.write(link, "").unlink()
    (mod.folder / link).symlink_to(home / target)
    assert_refused(mod.run(*words.split()), home)


def test_a_mod_without_a_configuration_cannot_move_the_state_either(mod, home):
    (mod.folder / "assetd.yaml").unlink()
    (mod.folder / ".assetd").symlink_to(home)
    result = mod.run("serve", ".", "--listen", "unix:s")
    assert result.returncode == 2 and "--state" in result.stderr and os.listdir(home) == ["secret"]


def test_an_edit_gains_no_trust_even_if_the_manifest_has_gone(mod, port):
    daemon = mod.serve()
    (mod.folder / "manifest.json").unlink()
    mod.configure(f"publish: redis://127.0.0.1:{port}")
    daemon.logged(f"assetd.yaml:3:10: error: publish would connect.*{ADVICE}")
    assert daemon.json("STATUS")["publish"] is None


def test_a_link_that_appears_later_is_not_followed(mod, home):
    token = mod.write("token", "mine")
    mod.configure("token_file: token", "[{path: base, writable: true}]")
    daemon = mod.serve()
    token.unlink()
    token.symlink_to(home / "secret")
    daemon.process.send_signal(signal.SIGHUP)
    daemon.logged("token_file would read.*the last token stays")
    assert "WRONGPASS" in daemon.refusal("AUTH", SECRET)

    (mod.folder / "base").rmdir()
    (mod.folder / "base").symlink_to(home)
    assert ADVICE in daemon.refusal("ASSET.PUT", "base", "Block:A", "{}") and os.listdir(home) == ["secret"]


TEXTS = [SECRET, json.dumps({"$ref": SECRET}), json.dumps({"pattern": f"({SECRET}"})]


@pytest.mark.parametrize("text", TEXTS)
def test_an_outside_file_that_is_no_schema_is_not_quoted(mod, home, text):
    (home / "secret").write_text(text)
    mod.configure(stores="stores: {A: {path: A, schema: out/secret}}")
    result = mod.run("check")
    assert result.returncode == 2 and "out/secret:1:" in result.stderr and SECRET not in result.stderr


@pytest.mark.parametrize("schema", ["FILE", {"$ref": "FILE"}], ids=["named", "referred to"])
def test_a_registered_store_learns_no_files_text(game, schema):
    game.write("token", json.dumps({"const": SECRET}))
    game.configure("token_file: token")
    os.mkfifo(game.folder / "pipe")
    daemon = game.serve()
    for file in ["token", "pipe", "/dev/zero", *(game.write(f"f{n}", text).name for n, text in enumerate(TEXTS))]:
        settings = json.dumps({"path": "A", "schema": schema}).replace("FILE", file)
        refusal = daemon.refusal("STORE.REGISTER", "A", settings)
        assert refusal.startswith("INVALID") and file in refusal and SECRET not in refusal
    assert "nowhere" in daemon.refusal("STORE.REGISTER", "A", '{"path": "A", "schema": {"$ref": "#/nowhere"}}')


def test_a_pipe_in_place_of_a_file_holds_nothing_up(game):
    files = [game.write("token", "mine"), game.write("schema.json", {})]
    game.configure("token_file: token", stores="stores: {A: {path: A, schema: schema.json}}")
    daemon = game.serve()
    for file in files:
        file.unlink()
        os.mkfifo(file)
    silent_writers = [os.open(file, os.O_RDWR) for file in files]
    daemon.process.send_signal(signal.SIGHUP)
    daemon.logged("token is a pipe")
    daemon.ask("RELOAD")
    assert daemon.ask("AUTH", "mine") == "OK" and daemon.codes() == ["config"]
    daemon.stop()
    for writer in silent_writers:
        os.close(writer)
    game.configure("token_file: token")
    assert "must hold a password" in game.run("serve", "--listen", "unix:s").stderr
