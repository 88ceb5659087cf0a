import json
import random
import re
import socket
from urllib.parse import quote

import pytest
from harness import STORES, WATCHER
from prometheus_client.parser import text_string_to_metric_families
from web import LISTEN, TOKEN, Web, connect, exchange, next_event

PACKS = "[base, {path: mine, writable: true}]"
SETTINGS = "token_file: token\nremoval_grace_ms: 0\n"


@pytest.fixture
def daemon(game):
    (game.folder / "mine").mkdir()
    game.write("token", "sesame")
    game.configure(SETTINGS, packs=PACKS)
    game.block("Stone", {"Hard": 1, "Tags": {"Type": ["Rock"]}})
    return game.serve(listen=LISTEN)


@pytest.fixture
def web(daemon):
    web = Web(daemon)
    yield web
    web.close()


def reconfigure(daemon, settings, stores=STORES):
    daemon.game.configure(SETTINGS + settings, packs=PACKS, stores=stores)
    daemon.ask("RELOAD")


def test_an_asset_has_an_etag_that_follows_its_value(game, daemon, web):
    first = web.send("/v1/assets/block/STONE")
    assert first.body.decode() == daemon.ask("GET", "Block:Stone")
    known = {"If-None-Match": f'"other", W/{first.headers["ETag"]}'}
    again = web.send("/v1/assets/Block/Stone", headers=known)
    assert (again.status, again.body, again.headers["ETag"]) == (304, b"", first.headers["ETag"])
    head = web.send("/v1/indexes/Block/2", "HEAD")
    assert (head.body, int(head.headers["Content-Length"])) == (b"", len(first.body))
    game.block("Stone", {"Hard": 2})
    daemon.ask("RELOAD")
    assert web.json("/v1/assets/Block/Stone", headers=known) == {"Hard": 2}


@pytest.mark.parametrize("method, path, status, words", [
    ("GET", "/v1/assets/Block/Nothing", 404, "nothing at"),
    ("GET", "/v1/assets/Blok/Stone", 404, 'did you mean "Block"'),
    ("GET", "/v1/assets/Block/Stone?x=1", 400, "unknown parameter"),
    ("GET", "/v1/assets?limit=0", 400, "from 1 to 1000"),
    ("GET", "/v1/indexes/Block/99", 404, "nothing at"),
    ("GET", "/v2", 404, "unknown route"),
    ("GET", "/console/../index.html", 404, "unknown route"),
    ("PATCH", "/v1/assets/Block/Stone", 405, "method"),
    ("GET", "/v1/commands/EXPLIAN", 404, 'did you mean "EXPLAIN"'),
    ("GET", "/v1/commands/ASSET.DEL?arg=mine&arg=Block:Stone", 405, "needs POST"),
    ("POST", "/v1/commands/SUBSCRIBE?arg=assets", 400, "/v1/events"),
    ("POST", "/v1/commands", 400, "no command"),
    ("GET", "/v1/files/Nothing.png", 404, "nothing at"),
    ("GET", "/v1/files/..%2F..%2Ftoken", 400, "no path under Common"),
    ("GET", "/v1/files/a%00b", 400, "no path under Common"),
])
def test_an_error_has_its_status_and_leaves_the_connection_usable(web, method, path, status, words):
    response = web.send(path, method)
    assert response.status == status and words in json.loads(response.body)["error"]
    assert not response.will_close and web.json("/healthz") == {"status": "ok"}


def test_a_listing_is_paged_and_searched(game, daemon, web):
    keys = [f"Brick_{number}" for number in range(57)] + ["é +%#?", "Brick"]
    for key in keys:
        game.block(key, {"Parent": "Stone"} if key.endswith("7") else {"Texture": "a.png"})
    game.block("Broken_Brick", "{")
    game.common("a.png", b"")
    daemon.ask("RELOAD")
    seen, after = [], ""
    while after is not None:
        page = web.json(f"/v1/assets/Block?q=BRICK&limit=7&after={quote(after)}")
        seen += [asset["key"] for asset in page["assets"]]
        after = page["next"]
    assert seen == ["Brick", *sorted(keys[:57])] and page["total"] == 58
    assert [web.json(f"/v1/assets?{query}")["total"] for query in
            ("q=rock+brick", "tag=Type%3DRock", "tag=rock", "q=brick&failed", "store=Item")] == [5, 6, 0, 59, 0]
    assert web.json("/v1/assets?q=%C3%89")["assets"] == [{
        "address": "Block:é +%#?", "store": "Block", "key": "é +%#?", "pack": "base", "index": 61, "icon": "a.png",
        "served": True, "failed": False}]
    assert web.json("/v1/assets/Block/" + quote("é +%#?")) == {"Texture": "a.png"}


def test_a_write_needs_the_token_in_each_request(game, web):
    path = "/v1/assets/Block/Slate?pack=mine"
    refused = web.send(path, "PUT", "{}")
    assert refused.status == 401 and refused.headers["WWW-Authenticate"].startswith("Bearer")
    assert web.status(path, "PUT", "{}", {"Authorization": "Bearer guess"}) == 401
    version = web.json(path + "&version=0", "PUT", "{} // mine", TOKEN)["version"]
    assert (game.folder / "mine/Server/Blocks/Slate.json").read_text() == "{} // mine"
    assert web.status(path, "DELETE") == 401
    assert [web.status(where, "PUT", body, {**TOKEN, **more}) for where, body, more in (
        (path + "&version=0", "{}", {}), (path, "{", {}), (path + "&verison=0", "{}", {}),
        (path, "{}", {"If-Match": '"x"'}), ("/v1/assets/Block/A?pack=base", "{}", {}), ("/v1/assets/Block/A", "{}", {}),
    )] == [409, 422, 400, 400, 403, 400]
    assert web.json(f"{path}&version={version}", "DELETE", None, TOKEN)["removed"] == ["Block:Slate"]


def test_any_command_answers_as_json(web):
    assert web.json("/v1/commands/MGET?arg=Block:Empty&arg=Block:None") == [{}, None]
    assert web.json("/v1/commands/SMEMBERS", "POST", ["Block@Rock"]) == ["Stone"]
    assert web.json("/v1/commands", "POST", ["EXPLAIN", "Block:Stone", ".Hard"])["fields"][0]["value"] == 1
    assert web.json("/v1/commands/CONFIG%20GET?arg=databases") == {"databases": "1"}
    assert web.json("/v1/commands/ECHO?arg=%7B%7D") == "{}" and web.json("/v1/commands/RELOAD", "POST")["loaded"] == []
    entity = web.json("/v1/commands", "POST", ["ENTITY.SPAWN", "w", {"name": "A"}], TOKEN)
    replies = web.json("/v1/commands", "POST", [["ENTITY.GET", "w", entity], ["KEYS", "*ne"], ["GET", "x"], ["PING"]])
    assert (replies[0]["name"], replies[1], replies[2]["code"], replies[3]) == ("A", ["Block:Stone"], "ERR", "PONG")
    assert web.status("/v1/commands", "POST", [["PING"], ["WORLD.DROP", "w"]]) == 401
    handle = web.json("/v1/commands/MEDIA.STORE?arg=a.bin", "POST", b"\0\xff",
                      {**TOKEN, "Content-Type": "application/octet-stream"})
    assert web.send(f"/v1/commands/MEDIA.READ?arg={handle}").body == b"\0\xff"


def test_the_replies_of_a_transaction_share_one_limit(game, daemon, web):
    game.block("Large", {"Text": "x" * 3000})
    reconfigure(daemon, "limits: {client_queue_bytes: 4KiB}")
    first, second = web.json("/v1/commands", "POST", [["GET", "Block:Large"]] * 2)
    assert "Text" in first and second["error"].startswith("limit")


def test_every_command_of_the_reference_is_known_over_http(game, web):
    names = re.findall(r"^\| `([A-Z][A-Z._]*(?: [A-Z_]+\b)?)", game.run("help", "commands").stdout, re.M)
    assert len(names) > 100
    for name in names:
        assert web.status(f"/v1/commands/{quote(name)}", "POST", None, TOKEN) in (200, 400), name


def test_a_file_comes_whole_or_in_ranges(game, daemon, web):
    content = random.Random(1).randbytes(3 << 20)
    game.common("Sounds/a b.ogg", content)
    reconfigure(daemon, "limits: {client_queue_bytes: 1MiB}")
    path, size = "/v1/files/Sounds/a%20b.ogg", len(content)
    whole = web.send(path)
    assert (whole.body, whole.headers["Content-Type"]) == (content, "audio/ogg")
    for asked, first, last in (("2-4", 2, 4), ("-3", size - 3, size - 1), (f"9-{size * 2}", 9, size - 1)):
        part = web.send(path, headers={"Range": f"bytes={asked}", "If-Range": whole.headers["ETag"]})
        assert (part.status, part.headers["Content-Range"]) == (206, f"bytes {first}-{last}/{size}")
        assert part.body == content[first:last + 1]
    assert [web.status(path, headers=headers) for headers in (
        {"Range": f"bytes={size}-"}, {"Range": "bytes=-0"}, {"Range": "bytes=5-2"}, {"Range": "bytes=0-1,4-5"},
        {"Range": "bytes=0-1", "If-Range": '"old"'}, {"If-None-Match": whole.headers["ETag"]},
    )] == [416, 416, 200, 200, 200, 304]


@pytest.mark.parametrize("path, usual", [("/v1/files/a.txt", 206), ("/v1/assets/Block/Stone", 200)])
def test_preconditions_come_before_a_range(game, daemon, web, path, usual):
    game.common("a.txt", "0123456789")
    daemon.ask("RELOAD")
    tag = web.send(path).headers["ETag"]
    for headers, status in (
        ({"If-Match": tag}, usual), ({"If-Match": f'"old", {tag}'}, usual), ({"If-Match": "*"}, usual),
        ({"If-Match": '"old"'}, 412), ({"If-Match": f"W/{tag}"}, 412), ({"If-Match": tag[:-1] + "x"}, 412),
        ({"If-Match": '"old"', "if-match": tag}, usual), ({"If-None-Match": '"old"', "if-none-match": tag}, 304),
        ({"If-Match": '"old"', "If-None-Match": tag}, 412), ({"If-Match": '"old"', "Range": "bytes=99-"}, 412),
        ({"If-None-Match": tag, "Range": "bytes=99-"}, 304), ({"If-Range": tag[:-1] + "x"}, 200),
        ({"If-Unmodified-Since": "Sat, 01 Jan 2000 00:00:00 GMT"}, usual),
    ):
        for method in "GET", "HEAD":
            assert web.status(path, method, headers={"Range": "bytes=2-4", **headers}) == status, headers
    assert web.status(path + "x", headers={"If-Match": "*"}) == 404


def test_a_write_honours_its_precondition_or_is_refused(daemon, web):
    path, new = "/v1/assets/Block/Slate?pack=mine", {**TOKEN, "If-None-Match": "*"}
    assert [web.status(path, "PUT", {"N": number}, new) for number in (1, 2)] == [200, 412]
    assert web.status(path, "PUT", {}, {**TOKEN, "If-None-Match": '"x"'}) == 400
    assert web.status(path, "DELETE", None, new) == 400
    assert web.status("/v1/commands", "POST", ["ASSET.DEL", "mine", "Block:Slate"], {**TOKEN, "If-Match": '"x"'}) == 400
    assert daemon.get("Block:Slate") == {"N": 1}


@pytest.mark.parametrize("target, host, status", [
    ("http://localhost:1/v1/assets?q=stone", "localhost", 200), ("HTTP://[::1]/healthz", "localhost", 200),
    ("http://localhost", "localhost", 200), ("http://localhost/healthz", "game.example", 200),
    ("http://localhost@game.example/healthz", "localhost", 400), ("ftp://localhost/healthz", "localhost", 400),
    ("http:///healthz", "localhost", 400),
])
def test_a_whole_url_as_the_target_names_the_host(web, target, host, status):
    assert web.status(target, headers={"Host": host}) == status


def test_large_requests_and_answers_are_the_same_as_small_ones(game, daemon, web):
    value = {"Text": "é" * 200_000}
    game.block("Large", value)
    daemon.ask("RELOAD")
    large = web.send("/v1/assets/Block/Large")
    assert json.loads(large.body) == value
    assert web.status("/v1/assets/Block/Large", headers={"If-None-Match": large.headers["ETag"]}) == 304
    assert web.json("/v1/commands", "POST", ["MGET", *["Block:Empty"] * 10_000]) == [{}] * 10_000
    echoes = [["ECHO", f'"{number}'] for number in range(10_000)]
    assert web.json("/v1/commands", "POST", echoes) == [words[1] for words in echoes]
    for body, status in (([*echoes, ["MULTI"]], 400), ([*echoes, ["NOPE"], ["PING"]], 404), (str(echoes), 400)):
        assert web.status("/v1/commands", "POST", body) == status
    with connect(daemon) as gone:
        body = json.dumps(echoes).encode()
        gone.sendall(b"POST /v1/commands HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % len(body) + body)
    assert web.json("/v1/commands", "POST", [["CHANGES.SINCE"], ["PING"]])[1] == "PONG"


@pytest.mark.parametrize("name", ["a.html", "a.svg", "a.js", "a.xml", "a", "a.png.html"])
def test_a_file_that_could_run_is_a_sandboxed_download(game, daemon, web, name):
    game.common(name, "<script>1</script>")
    daemon.ask("RELOAD")
    headers = web.send(f"/v1/files/{name}").headers
    assert (headers["Content-Type"], headers["Content-Disposition"]) == ("application/octet-stream", "attachment")
    assert headers["X-Content-Type-Options"] == "nosniff" and "sandbox" in headers["Content-Security-Policy"]


def test_events_follow_commits_and_catch_up_from_their_id(game, daemon, web):
    stream = web.open("/v1/events")
    assert stream.headers["Content-Type"] == "text/event-stream"
    start = next_event(stream)["id"]
    game.block("New\nline", {})
    event = next_event(stream)
    assert (event["data"]["stores"][0]["loaded"], event["id"]) == (["New\nline"], event["data"]["cursor"])
    for path, headers, kind in (("", {"Last-Event-ID": start}, "commit"), ("?since=0-1", {}, "resync"),
                                (f"?channel=packs&since={start}", {}, "resync")):
        assert next_event(Web(daemon).open("/v1/events" + path, headers=headers))["data"]["type"] == kind


@pytest.mark.parametrize("headers, status", [
    ({"Host": "game.example"}, 403), ({"Host": "localhost.game.example:1"}, 403), ({"Host": "192.0.2.1"}, 403),
    ({"Host": "localhost:1@game.example"}, 403), ({"Origin": "http://game.example"}, 403), ({"Origin": "null"}, 403),
    ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403), ({"Sec-Fetch-Site": "cross-site"}, 403),
    ({"Host": "LOCALHOST:1", "Origin": "http://localhost:1"}, 200), ({"Host": "[::1]:9"}, 200),
    ({"Host": "assets.example:8", "Origin": "https://assets.example:8"}, 200),
])
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(daemon, web, headers, status):
    reconfigure(daemon, "http_hosts: [assets.example]")
    assert [web.status(path, headers={**TOKEN, **headers}) for path in ("/v1/status", "/")] == [status] * 2


def test_where_reads_need_a_token_only_the_console_and_the_health_check_do_not(game, daemon):
    game.write("shop", "some")
    reconfigure(daemon, "require_token: true\ntokens: {shop: {file: shop, read: {stores: [Item]}}}")
    web = Web(daemon)
    paths = ["/v1/assets/Block/Stone", "/v1/assets", "/v1/files/a", "/v1/events", "/metrics", "/healthz", "/"]
    assert [web.status(path) for path in paths] == [401] * 5 + [200] * 2
    assert [web.status(path, headers={"Authorization": "Bearer some"}) for path in paths] == [403] * 4 + [200] * 3
    assert web.status("/v1/assets/Item", headers={"Authorization": "Bearer some"}) == 200
    assert web.status("/v1/commands", "POST", [["PING"]]) == 401


def test_a_bad_release_is_reviewed_committed_and_rolled_back_by_routes(game, daemon, web):
    game.block("Stone", {"Hard": 1})
    daemon.ask("RELOAD")
    reconfigure(daemon, "watch: off\ncommit: manual")
    first = daemon.generation()
    assert web.json("/v1/generations/names/known%20good", "PUT", headers=TOKEN)["generation"] == first
    held = web.json("/v1/assets/Block/Stone?pack=mine", "PUT", {"Hard": 2}, TOKEN)
    assert held["held"] and web.json("/v1/generations/pending?limit=1")["id"] == held["id"]
    for query, body, status in [("?id=0123", None, 409), ("?id=", None, 409), ("", "id=0123", 400)]:
        assert web.status("/v1/generations/commit" + query, "POST", body, TOKEN) == status
    assert web.json("/v1/assets/Block/Stone")["Hard"] == 1
    assert web.json(f"/v1/generations/commit?id={held['id']}", "POST", headers=TOKEN)["generation"] == first + 1

    page = web.json("/v1/history/Block/Stone?limit=1")
    assert {"field": "Hard", "before": 1, "after": 2} in page["changes"][0]["fields"]
    older = web.json(f"/v1/history?address=Block%232&cursor={quote(page['cursor'])}")
    assert [change["generation"] for change in older["changes"]] == [2]
    assert web.json("/v1/history") == daemon.json("HISTORY")
    assert web.json("/v1/generations?limit=1") == daemon.json("GENERATION.LIST", "COUNT", 1)
    difference = web.json(f"/v1/generations/diff?from=known+good&to={first + 1}")
    assert [change["address"] for change in difference["changes"]] == ["Block:Stone"]

    assert web.json("/v1/generations/rollback?to=known+good", "POST", headers=TOKEN)["rolled_back_to"] == first
    assert web.json("/v1/assets/Block/Stone")["Hard"] == 1
    assert web.status("/v1/generations/commit", "POST", headers=TOKEN) == 409
    assert web.json("/v1/generations/resume", "POST", headers=TOKEN)["reason"] == "manual"
    assert web.json("/v1/generations/names/start?generation=1", "PUT", headers=TOKEN)["generation"] == 1
    assert [web.status("/v1/generations/names/start", "DELETE", headers=TOKEN) for _ in range(2)] == [200, 404]


def test_the_routes_of_generations_refuse_with_a_fitting_status(game, web):
    for method, path in [("POST", "commit"), ("POST", "rollback?to=1"), ("POST", "resume"), ("PUT", "names/a"),
                         ("DELETE", "names/a")]:
        assert web.status(f"/v1/generations/{path}", method) == 401
        assert web.status(f"/v1/generations/{path}", headers=TOKEN) == 405
    for method, path, status in [("POST", "generations/rollback", 400), ("POST", "generations/rollback?to=9", 404),
                                 ("GET", "generations/diff?from=1", 400), ("GET", "generations/diff?from=1&to=a", 404),
                                 ("PUT", "generations/names/7", 400), ("GET", "history/Nope/A", 404),
                                 ("GET", "history?limit=0", 400), ("GET", "history?cursor=x", 400)]:
        assert web.status(f"/v1/{path}", method, headers=TOKEN) == status, path
    assert web.status("/v1/generations/names/a", "PUT", headers={**TOKEN, "If-None-Match": "*"}) == 400
    assert web.status("/v1/history") == 200
    (game.folder / ".assetd/history.db").rename(game.folder / "away.db")
    assert web.status("/v1/history") == 503


def test_open_connections_follow_require_token(game, daemon):
    admin, stream = daemon.client(password="sesame"), Web(daemon).open("/v1/events")
    next_event(stream)
    game.configure(SETTINGS + "require_token: true", packs=PACKS)
    admin.execute_command("RELOAD")
    admin.execute_command("ASSET.PUT", "mine", "Block:Secret", "{}")
    assert b"Secret" not in stream.read()
    web = Web(daemon)
    assert web.status("/v1/assets/Block/Stone") == 401
    game.configure(SETTINGS, packs=PACKS)
    admin.execute_command("RELOAD")
    assert web.status("/v1/assets/Block/Stone") == 200


@pytest.mark.parametrize("request_, status", [
    (b"PING\r\n\r\n", 400), (b"GET / HTTP/1.1\r\n\r\n", 400),
    (b"GET / HTTP/1.1\r\nHost: localhost\r\nHost: localhost\r\n\r\n", 400),
    (b"GET http://game.example/ HTTP/1.1\r\nHost: localhost\r\n\r\n", 400),
    (b"GET /" + b"a" * 20000, 431), (b"GET / HTTP/1.1\r\n" + b"A: b\r\n" * 200, 431),
    (b"POST /v1/commands HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: 9999\r\n\r\n", 413),
    (b"POST /v1/commands HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nfff\r\n" + b"a" * 4095, 413),
    (b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
    (b"GET /healthz HTTP/1.1\r\nHost: loc", 408), (b"GET /healthz HTTP/1.0\r\n\r\n", 200),
], ids=lambda value: str(value)[:30])
def test_a_request_is_bounded_and_ends_its_connection(daemon, request_, status):
    reconfigure(daemon, "limits: {request_bytes: 1KiB, http_idle_ms: %d}" % (1 if status == 408 else 30000))
    assert exchange(daemon, request_).startswith(b"HTTP/1.1 %d " % status)


def test_an_idle_connection_is_closed_but_a_stream_of_events_is_not(game, daemon, web):
    stream = web.open("/v1/events")
    next_event(stream)
    reconfigure(daemon, "limits: {http_idle_ms: 1}")
    assert exchange(daemon, b"") == b""
    game.block("New", {})
    assert next_event(stream)["data"]["stores"][0]["loaded"] == ["New"]


def test_pipelined_requests_are_answered_in_order_after_the_input_has_ended(daemon):
    host = b" HTTP/1.1\r\nHost: localhost\r\n"
    with connect(daemon) as raw, raw.makefile("rb") as file:
        raw.sendall(b"GET /v1/commands/KEYS?arg=*ne" + host + b"\r\n"
                    b"POST /v1/commands" + host + b"Connection: Upgrade\r\nUpgrade: h2c\r\nExpect: 100-continue\r\n"
                    b'Transfer-Encoding: chunked\r\n\r\n3\r\n["P\r\n5\r\nING"]\r\n0\r\n\r\n'
                    b"GET /v1/assets/Block/Empty" + host + b"\r\n")
        raw.shutdown(socket.SHUT_WR)
        assert re.findall(rb"\r\n\r\n(.*?)(?=HTTP|$)", file.read()) == [b'["Block:Stone"]', b"", b'"PONG"', b"{}"]


def test_the_metrics_parse_and_follow_the_daemon(game, daemon, web):
    def read():
        families = text_string_to_metric_families(web.send("/metrics").body.decode())
        return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}
    before = read()
    game.block("Broken", "{")
    reconfigure(daemon, "", STORES + "  'A\"} 1\\n': {path: Odd}\n")
    daemon.ask("MGET", "Block:Stone", "Block:Empty")
    after = read()
    assert all(name.startswith("assetd_") for name, *_ in after) and after["assetd_assets", 'A"} 1\\n'] == 0
    assert after["assetd_lookups_total", ] - before["assetd_lookups_total", ] == 2
    assert after["assetd_reload_duration_seconds_count", ] > before["assetd_reload_duration_seconds_count", ]
    assert [after[key] for key in (("assetd_problems", "error"), ("assetd_watch_mode", WATCHER),
                                   ("assetd_clients", "http"))] == [1, 1, 1]
    assert after["assetd_memory_resident_bytes", ] > 1 << 20
