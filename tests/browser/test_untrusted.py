"""Text from packs stays text, and their files never run."""
from urllib.parse import quote

import pytest

from web import LISTEN

MARKUP = "<img src=x onerror=window.ran=1 id=planted>"
SCRIPT = "<script>localStorage.ran = 1</script>"
FILES = {"page.html": f"<!doctype html>{SCRIPT}", "art.svg": f'<svg xmlns="http://www.w3.org/2000/svg">{SCRIPT}</svg>'}


def test_markup_stays_text_in_every_view(game, tab):
    game.configure(packs="[{path: base, writable: true}]")
    game.block(MARKUP, {MARKUP: 0})
    for name in "a", "b":
        game.block(MARKUP, {MARKUP: MARKUP + name, "Tags": {MARKUP: [MARKUP]}, "Texture": MARKUP},
                   pack=game.mod(MARKUP + name))
    daemon = game.serve(listen=LISTEN)
    key = quote(MARKUP)
    for path, selectors in {
            f"/?q={key}": [".result .key", ".result .pack"],
            f"/assets/Block/{key}": ["h1", ".label", ".value", ".by", ".tag", ".layer pre", ".node", ".message"],
            f"/edit/Block/{key}": ["h1", ".label"],
            f"/files/{key}": ["h1", ".relation a"],
            "/problems": [".message", ".source", ".place"],
            "/packs": [".packs .pack", ".conflict td"],
            f"/packs/T:{key}a": ["h1", ".address-grid a"],
            "/indexes/Block": [".indexes a"]}.items():
        tab.open(daemon, path)
        for selector in selectors:
            tab.find(selector, MARKUP)
        assert tab.run("return [window.ran, document.getElementById('planted')]") == [None, None]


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
