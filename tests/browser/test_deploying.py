"""The history, what is held, Commit, Rollback and Resume."""
from browser import ON_TOP, SETTINGS, TOKEN, in_both_browsers

PAGES = ["/", "/assets/Block/Stone", "/edit/Block/Slate", "/problems", "/packs", "/indexes", "/tables", "/history",
         "/new", "/nowhere"]


def set_hardness(game, daemon, hardness):
    game.block("Stone", {"Hard": hardness, "Sound": "Tap"})
    daemon.ask("RELOAD")


def gate(game, daemon, settings):
    game.configure(SETTINGS + settings, packs=ON_TOP)
    daemon.ask("RELOAD")


def test_the_history_has_before_and_after_and_pages_both_ways(game, workshop, tab):
    set_hardness(game, workshop, 5)
    tab.open(workshop, "/assets/Block/Stone")
    tab.choose(".title a", "History")
    tab.lists(".change tbody code", ["Hard", "1", "5"])
    set_hardness(game, workshop, 6)
    tab.lists(".change tbody code", ["Hard", "5", "6", "Hard", "1", "5"])
    workshop.ask("PACK.FILL", "many", *(word for n in range(110) for word in (f"Sound:S{n:03}", "{}")))
    tab.choose("#bar a", "History")
    for label, first in ("Next", "Sound:S050"), ("Next", "Sound:S100"), ("Previous", "Sound:S050"):
        tab.choose(".pager a", label)
        tab.until(lambda: tab.texts(".change .address")[0] == first)


@in_both_browsers
def test_what_is_held_is_shown_with_its_problems_and_committed(game, workshop, tab):
    gate(game, workshop, "commit: clean")
    tab.open(workshop, "/packs")
    game.block("Bad", {"Parent": "Stnoe"})
    tab.shows(".hold", "Changes are held because they bring a new error")
    set_hardness(game, workshop, 5)
    tab.choose(".hold a")
    tab.lists(".change tbody code", ["Hard", "1", "5"])
    tab.shows(".problem", "parent-missing")
    tab.choose("button", "Commit anyway")
    tab.fill(".token input", f"{TOKEN}\n")
    tab.shows(".notice", "Nothing is held")
    tab.lacks(".hold")
    tab.shows(".notice", "Not served as the files say: 1 asset with a layer that fails")
    assert workshop.get("Block:Stone")["Hard"] == 5


def test_only_what_was_looked_at_is_committed(game, workshop, tab):
    gate(game, workshop, "commit: manual\nwatch: off")
    set_hardness(game, workshop, 5)
    tab.open_with_token(workshop, "/deploy")
    tab.shows(".notice", "does not watch the files")
    game.block("Stone", {"Hard": 6, "Sound": "Tap"})
    tab.choose("button", "Commit")
    tab.shows(".decision", "What is held has changed")
    tab.lists(".change tbody code", ["Hard", "1", "6"])
    tab.choose("button", "Commit")
    tab.choose("button", "I have looked it over")
    assert workshop.get("Block:Stone")["Hard"] == 1
    tab.has_focus("button", "Commit")
    tab.choose("button", "Commit")
    workshop.serves("Block:Stone", {"Hard": 6, "Sound": "Tap"})


@in_both_browsers
def test_a_rollback_and_its_end_are_previewed(game, workshop, tab):
    set_hardness(game, workshop, 5)
    tab.open_with_token(workshop, "/deploy")
    tab.choose(".generations tr:last-child a", "Roll back")
    tab.lists(".change tbody code", ["Hard", "5", "1"])
    assert workshop.get("Block:Stone")["Hard"] == 5
    tab.choose("button", "Roll back")
    tab.shows(".decision", "Resuming serves the changes below")
    tab.lists(".change tbody code", ["Hard", "1", "5"])
    assert workshop.get("Block:Stone")["Hard"] == 1
    tab.choose("button", "Resume")
    tab.shows(".notice", "Nothing is held")
    assert workshop.get("Block:Stone")["Hard"] == 5
    tab.choose(".generations tr:first-child td a")
    tab.lists(".change tbody code", ["Hard", "1", "5"])


def test_resuming_stops_at_an_edit_that_was_not_previewed(game, workshop, tab):
    gate(game, workshop, "watch: off")
    workshop.ask("GENERATION.ROLLBACK", workshop.generation())
    tab.open_with_token(workshop, "/deploy")
    tab.shows(".decision", "resuming changes no value")
    game.block("Stone", {"Hard": 6, "Sound": "Tap"})
    tab.choose("button", "Resume")
    tab.shows(".refusal", "Not resumed: something has changed")
    tab.lists(".change tbody code", ["Hard", "1", "6"])
    assert workshop.get("Block:Stone")["Hard"] == 1


def test_every_page_tells_of_a_rollback(game, workshop, tab):
    set_hardness(game, workshop, 5)
    workshop.ask("GENERATION.ROLLBACK", 1)
    for path in PAGES:
        tab.open(workshop, path)
        tab.shows(".hold", "Rolled back to generation 1")
