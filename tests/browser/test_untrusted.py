"""Text from packs stays text, and their files never run."""
from urllib.parse import quote

import pytest

from harness import STORES
from web import LISTEN

MARKUP = "<img src=x onerror=window.ran=1 id=planted>"
SCRIPT = "<script>localStorage.ran = 1</script>"
FILES = {"page.html": f"<!doctype html>{SCRIPT}", "art.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>'}


def test_markup_stays_text_in_every_view(game, tab):
    packs, stores = "[{path: base, writable: true}]", STORES.replace("file: true", "file: true, missing: warn")
    game.configure(packs=packs, stores=stores)
    game.block(MARKUP, {MARKUP: 0})
    value = {"Tags": {MARKUP: [MARKUP]}, "Texture": MARKUP}
    for name in "a", "b":
        game.block(MARKUP, {**value, MARKUP: MARKUP + name}, pack=game.mod(MARKUP + name))
    daemon = game.serve(listen=LISTEN)
    game.block(MARKUP, {**value, MARKUP: MARKUP}, pack=f"mods/{MARKUP}b")
    daemon.ask("RELOAD")
    daemon.ask("GENERATION.NAME", MARKUP)
    game.configure("commit: manual", packs=packs, stores=stores)
    daemon.ask("RELOAD")
    game.block(f"{MARKUP}held", {"Parent": MARKUP + "none"})
    game.block(f"{MARKUP}child", {"Parent": MARKUP})
    daemon.ask("RELOAD")
    key = quote(MARKUP)
    for path, selectors in {
            f"/?q={key}": [".result .key", ".result .pack"],
            f"/assets/Block/{key}": ["h1", ".label", ".value", ".by", ".tag", ".layer pre", ".node", ".message"],
            f"/edit/Block/{key}": ["h1", ".label"],
            f"/files/{key}": ["h1", ".relation a"],
            "/problems": [".message", ".source", ".place"],
            "/packs": [".packs .pack", ".conflict td"],
            f"/packs/T:{key}a": ["h1", ".address-grid a"],
            "/indexes/Block": [".indexes a"],
            f"/edit/Block/{key}?patch=1": ["h1", ".label"],
            f"/history/Block/{key}": ["h1", ".change th", ".change td"],
            "/deploy": [".change .address", ".change td", ".message", ".generations .tag"],
            "/deploy/rollback/1": [".change th", ".change td"],
            f"/tables/Block?fields=Texture%0A[%22{key}%22]": ["thead a", "tbody th", "tbody td"],
            f"/tables/Block?fields={key}": ["thead a"],
            f"/delete/Block/{key}": ["h1", ".file-text"],
            f"/rename/Block/{key}?to={key}2": ["h1", ".notice"],
            f"/new?store=Block&key={key}": [".notice"],
            f"/?q={key}2": [".create"]}.items():
        tab.open(daemon, path)
        for selector in selectors:
            tab.find(selector, MARKUP)
        assert tab.run("return [window.ran, document.getElementById('planted')]") == [None, None]
    tab.open(daemon, "/edit/Block/New")
    tab.fill("#source", '{"Parent": "<')
    tab.find(".offers code", MARKUP)


def test_any_key_has_a_url(game, tab):
    daemon = game.serve(listen=LISTEN)
    keys = ["50% off?", "a#b&c=d+e", "Ünï 🪨", "a:b@c", "%2F"]
    daemon.ask("PACK.FILL", "memory", *(word for key in keys for word in (f"Loot:{key}", "{}")))
    game.write("base/Server/Items/Box.json", {"Block": {"States": {"a/../b\\": {}}}})
    daemon.ask("RELOAD")
    tab.open(daemon)
    for key in [*keys, "*Box_States_a/../b\\"]:
        tab.click(".brand")
        tab.click(".result", key)
        tab.shows("h1", key)
        tab.driver.refresh()
        tab.shows("h1", key)
        tab.find(".layer")


def test_a_key_of_dots_is_not_taken_for_a_step_up(game, tab):
    game.block("Stone", {"Sound": ".."})
    tab.open(game.serve("--partial", listen=LISTEN), "/assets/Block/Stone")
    tab.click(".value a")
    tab.lists("h1", ["Sound:.."])


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_a_pack_does_not_run(game, tab, name):
    game.common(name, FILES[name])
    game.common("disguised.png", FILES[name])
    daemon = game.serve(listen=LISTEN)
    tab.open(daemon, f"/files/{name}")
    assert tab.texts(".file-text") == [FILES[name]]
    tab.open(daemon, "/files/disguised.png")
    tab.find("pack-media.unreadable")

    downloads = game.folder / "downloads"
    tab.driver.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(downloads)})
    tab.run("location = arguments[0]", f"/v1/files/{name}")
    tab.until(lambda: (downloads / name).exists())
    assert tab.run("return localStorage.ran") is None
