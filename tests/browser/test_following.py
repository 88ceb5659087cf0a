"""Pages follow the packs, and the daemon's comings and goings."""
from selenium.webdriver.common.keys import Keys

from browser import field
from samples import image
from web import LISTEN


def test_search_open_edit_on_disk_break_and_mend(game, example, tab):
    tab.open(example)
    tab.press("/", "gran")
    tab.lists(".result .key", ["Granite"])
    tab.click(".result")
    tab.lists(field("Hardness"), ["3"])
    assert tab.path == "/assets/Block/Granite"

    stone = (game.folder / "base/Server/Blocks/Stone.json").read_text()
    game.block("Stone", stone.replace('"Hardness": 3', '"Hardness": 5'))
    tab.lists(".changed .member", ["Hardness: 5"])
    assert tab.run("return getComputedStyle(document.querySelector('.changed')).animationName").startswith("flash")

    game.block("Stone", stone.replace('"Hardness": 3', '"Hardness": five'))
    tab.shows(".title .badge", "stale")
    assert tab.texts(field("Hardness")) == ["5"]
    tab.click("#bar a", "Problems")
    tab.shows("h1", "Problems")
    tab.lists(".problem .source code", ['  "Hardness": five,'])
    assert (tab.texts(".source mark"), tab.texts("#bar .count")) == (["five"], ["1"])
    tab.shows(".problem .place", "base/Server/Blocks/Stone.json:2:15")

    game.block("Stone", stone)
    tab.shows(".empty", "No problems")
    tab.lacks("#bar .count")


def test_an_update_keeps_focus_scroll_and_folds(game, tab):
    value = {"Shut": {"A": 1}, **{f"F{number}": number for number in range(90)}}
    game.block("Stone", value)
    tab.open(game.serve(listen=LISTEN), "/assets/Block/Stone")
    tab.click(".fold", "Shut")
    tab.click('[data-field="F60"] .origin')
    scroll = tab.run("return scrollY")
    game.block("Stone", {**value, "Shut": {"A": 2}, "F61": "new"})
    tab.lists(".changed .member", ["Shut {1}", 'F61: "new"'])
    tab.has_focus('[data-field="F60"] .origin')
    assert tab.run("return scrollY") == scroll > 0 and len(tab.texts(".history")) == 1


def test_an_asset_through_its_whole_life(game, tab):
    game.configure("removal_grace_ms: 0")
    tab.open(game.serve("--partial", listen=LISTEN), "/assets/Block/New")
    tab.lists(".title .badge", ["not loaded"])
    game.block("New", '{"A" 1}')
    tab.lists(".title .badge", ["failed"])
    tab.shows(".problem", "syntax")
    file = game.block("New", {"Parent": "Absent"})
    tab.lists(".title .badge", ["incomplete"])
    tab.shows(".facts", "1 problem")
    file.unlink()
    tab.shows(".notice", "Its index, 2, serves the placeholder")
    tab.click("#bar a", "Indexes")
    tab.lists(".indexes .gone a", ["New"])


def test_a_texture_is_sharp_and_follows_its_file(game, tab):
    game.common("T.png", image(size=(4, 4)))
    game.block("Stone", {"Texture": "T.png"})
    tab.open(game.serve(listen=LISTEN), "/assets/Block/Stone")
    texture = tab.find('.texture[data-size="4 × 4"] img')
    assert texture.value_of_css_property("image-rendering") == "pixelated"
    game.common("T.png", image(size=(8, 8)))
    tab.find('.texture[data-size="8 × 8"]')


def test_it_says_when_the_daemon_is_away_and_catches_up(game, tab):
    game.block("Stone", {"A": 1})
    daemon = game.serve(listen=LISTEN)
    tab.open(daemon, "/assets/Block/Stone")
    tab.lists(".connection", ["Live"])
    daemon.stop()
    tab.shows("[role=alert]", "does not answer")
    assert tab.texts(field("A")) == ["1"]
    game.block("Stone", {"A": 2})
    game.serve(listen=["unix:s", f"http:127.0.0.1:{daemon.http_port}"])
    tab.lists(field("A"), ["2"])
    tab.lacks("[role=alert]")


def test_hidden_tabs_hold_no_connection_and_catch_up(game, tab):
    game.block("Stone", {"A": 1})
    daemon = game.serve(listen=LISTEN)
    first = tab.driver.current_window_handle
    tab.open(daemon, "/assets/Block/Stone")
    for _ in range(6):
        tab.lists(".connection", ["Live"])
        tab.driver.switch_to.new_window("tab")
        tab.open(daemon, "/assets/Block/Stone")
    game.block("Stone", {"A": 2})
    tab.lists(field("A"), ["2"])
    tab.driver.switch_to.window(first)
    tab.lists(field("A"), ["2"])


HOLD_ANSWERS_ABOUT_ICE = """
const send = window.fetch;
window.fetch = async (path, options) => {
  if (!options.body?.includes('"ice"')) return send(path, options);
  const text = await (await send(path, {...options, signal: null})).text();
  await new Promise((resolve) => { window.release = resolve; });
  return {ok: true, text: async () => text};
};"""


def test_a_slow_answer_does_not_replace_a_newer_one(example, tab):
    tab.open(example)
    tab.run(HOLD_ANSWERS_ABOUT_ICE)
    tab.press("/", "ice")
    tab.until(lambda: tab.run("return Boolean(window.release)"))
    tab.press(Keys.BACKSPACE * 3, "granite")
    tab.lists(".result .key", ["Granite"])
    # All that follows from the answer runs before the next task.
    tab.driver.execute_async_script("window.release(); setTimeout(arguments[0])")
    assert tab.texts(".result .key") == ["Granite"]


def test_with_require_token_pages_images_and_events_all_work(game, tab):
    game.write("token", "sésame")
    game.configure("token_file: token\nrequire_token: true")
    game.common("T.png", image())
    game.block("Stone", {"Texture": "T.png", "A": 1})
    tab.open(game.serve(listen=LISTEN), "/assets/Block/Stone")
    tab.fill(".token input", "wrong\n")
    tab.shows(".complaint", "invalid token")
    tab.fill(".token input", "sésame\n")
    tab.find(".texture[data-size]")
    tab.lists(".connection", ["Live"])
    game.block("Stone", {"A": 2})
    tab.lists(field("A"), ["2"])
