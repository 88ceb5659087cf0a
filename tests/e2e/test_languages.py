import json

import pytest

LANGUAGES = "base/Server/Languages"

# Each makes the game drop the file.
FAULTS = [
    ("a = 1\nsecond line of a", 2, 'no "="'),
    ("// comment\na = 1", 1, "starts with #"),
    ("a = 1\r\n = 2", 2, "no key"),
    ("a = 1\rb =  ", 2, 'write ""'),
    ("a = 1\n\nb = 2\na = 1", 4, "line 1"),
    ("a = 1 \\\n# comment\n", 1, "no line follows"),
    ("a = 1\nb = caf\u00e9".encode("cp1252"), 2, "not UTF-8"),
    ("# comment\na = 1".encode("utf-8-sig"), 1, "byte order mark"),
    ("a = 1".encode("utf-16"), 1, "UTF-16"),
]


@pytest.fixture
def mod(game):
    game.configure("profile: hytale", stores="")
    return game


def item(game, key, name=None, **members):
    members |= {"TranslationProperties": {"Name": name}} if name else {}
    game.write(f"base/Server/Item/Items/{key}.json", members)


def outline(game, *keys):
    game.write("game.json", {"format": "assetd-outline", "version": 1, "packs": ["Hytale:Hytale"], "keys": {},
                             "files": [], "translations": keys})
    return "--outline", "game.json"


def missing(problems):
    return {problem["file"].split("/")[-1][:-len(".json")]: problem["message"] + str(problem.get("suggestion"))
            for problem in problems if problem["code"] == "translation-missing"}


def of_languages(problems):
    return sorted((problem["file"].split("/Languages/")[-1], problem["line"], problem["severity"], problem["code"])
                  for problem in problems if problem["file"].endswith(".lang"))


def test_a_dropped_file_is_one_problem_and_still_has_its_keys(mod):
    for number, (content, _, _) in enumerate(FAULTS):
        mod.write(f"{LANGUAGES}/en-US/f{number}.lang", content)
        item(mod, f"I{number}", f"f{number}.a")
    problems = mod.problems(*outline(mod))
    assert of_languages(problems) == [(f"en-US/f{number}.lang", line, "error", "language-file")
                                      for number, (_, line, _) in enumerate(FAULTS)]
    messages = {problem["file"].split("/")[-1]: problem["message"] for problem in problems}
    for number, (_, _, words) in enumerate(FAULTS):
        assert words in messages[f"f{number}.lang"]
    assert missing(problems) == {}


def test_the_path_starts_each_key(mod):
    mod.write(f"{LANGUAGES}/en-US/ui/shop.lang", '# c\n a.b = x = y\nlong = 1 \\\n\n# c\n two \\\n three\nempty = ""')
    mod.write(f"{LANGUAGES}/fallback.lang", "! comment\nde-AT de-DE")
    result = mod.run("outline", "base")
    assert json.loads(result.stdout)["translations"] == ["ui.shop.a.b", "ui.shop.empty", "ui.shop.long"]
    assert of_languages(mod.problems()) == []


def test_what_the_game_carries_on_from_is_a_warning(mod):
    mod.write(f"{LANGUAGES}/en-US/server.lang", "same = 1\nother = 1\nserver.twice = 1\ntheirs = 1")
    mod.write(mod.mod("Later") + "/Server/Languages/en-US/server.lang", '\n\n\n\nsame = "1"\nother = 2')
    mod.write(f"{LANGUAGES}/de-DE/server.lang", "other = 3".encode("utf-8-sig"))
    mod.write(f"{LANGUAGES}/fr_fr/server.lang", "a = 1")
    mod.write(f"{LANGUAGES}/fallback.lang", "de-AT = de-CH\nde-CH = de-AT")
    assert of_languages(mod.problems(*outline(mod, "server.theirs"))) == [
        ("de-DE/server.lang", 1, "warning", "encoding"),
        ("en-US/server.lang", 3, "warning", "translation-key"),
        ("en-US/server.lang", 4, "warning", "translation-duplicate"),
        ("en-US/server.lang", 6, "warning", "translation-duplicate"),
        ("fallback.lang", 1, "warning", "game-rule"),
        ("fr_fr/server.lang", 1, "warning", "wrong-folder")]


def test_what_only_the_game_could_answer_waits_for_its_outline(mod):
    mod.write(f"{LANGUAGES}/en-US/server.lang", "items.Ruby.name = Ruby\nserver.items.Opal.name = Opal")
    mod.write(f"{LANGUAGES}/de-DE/gems.lang", "jade = Jade")
    mod.write(f"{LANGUAGES}/en-US/gems.lang", "onyx = Onyx")
    for key, name in {"Ruby": None, "Opal": None, "Nameless": None, "Typo": "server.items.Rubby.name",
                      "Case": "server.items.ruby.name", "Short": "items.Ruby.name", "Text": "Big Ruby",
                      "German": "gems.jade", "Own": "gems.amethyst", "Client": "client.x",
                      "Theirs": "server.items.Stone.name", "Unknown": "server.items.Pebble.name"}.items():
        item(mod, key, name)
    item(mod, "Child", Parent="Theirs")
    sure = {"Opal": "repeats", "Typo": "server.items.Ruby.name", "Case": "server.items.Ruby.name",
            "Short": "server.items.Ruby.name", "Text": "looks like text", "German": "de-DE has it",
            "Own": "gems.amethyst"}
    found = missing(mod.problems())
    assert found.keys() == sure.keys() and all(words in found[key] for key, words in sure.items())
    assert missing(mod.problems("--partial")).keys() == sure.keys()
    game = outline(mod, "server.items.Stone.name")
    assert missing(mod.problems(*game)).keys() == {*sure, "Nameless", "Unknown"}
    shown = mod.run("check", "--partial", *game).stdout
    assert "Nameless.json" in shown and "Unknown.json" in shown


def test_keys_in_lists_inline_assets_and_patches(mod):
    item(mod, "Bench", "client.x", BlockType={"Bench": {"Categories": [{"Name": "client.x"}, {"Name": "a.b"}]}})
    mod.write("base/Server/WordLists/Runes.json", {"TranslationKeys": ["fehu"]})
    mod.write(mod.mod("Later") + "/Server/Item/Items/Bench.patch", {"TranslationProperties": {"Description": "c.d"}})
    keys = [problem["key"] for problem in mod.problems(*outline(mod)) if problem["code"] == "translation-missing"]
    assert sorted(keys) == ["a.b", "c.d", "wordlists.runes.fehu"]


def test_an_item_follows_an_edit_of_the_language_file(mod):
    item(mod, "Ruby", "server.ruby")
    mod.write(f"{LANGUAGES}/en-US/server.lang", "ruby = Ruby")
    daemon = mod.serve(*outline(mod))
    assert missing(daemon.json("PROBLEMS")) == {}
    for content, expected in [("garnet = Ruby", {"Ruby"}), ("ruby = Red", set())]:
        mod.write(f"{LANGUAGES}/en-US/server.lang", content)
        daemon.until(lambda: missing(daemon.json("PROBLEMS")).keys() == expected)
