import csv
import json

import pytest

UI = "Common/UI/Custom"
LIBRARY = """
@Gap = 4;
@Plain = LabelStyle(FontSize: 12, TextColor: #96a9be(0.5));
@Row = Label { Text: @Text; Anchor: (Height: @Gap * 2); };
@Box = Group {
  @Closes = false;
  Group #Title { Background: "Frame.png"; }
  Group #Body { Button #Close { Visible: @Closes; } }
};
"""
HEAD = '$L = "../Library.ui"; $C = "../Common.ui";\n'

SOUND = [
    "",
    "// A comment\n/* and\nanother */ Group #A1 {} @Late = 1;",
    'Label { Text: "a \\" \\\\ // b" + "c"; Style: (...$L.@Plain, Alignment: End, FontName: "Mono",); }',
    "Group { Anchor: Anchor(Top: -$L.@Gap, Width: (1 + 2.5) * 3 / 4 - 1); Padding: 4; Visible: 1 < 2; }",
    'Group { Background: #aabbcc80; Group { Background: "../Frame.png"; MaskTexturePath: "Own.png"; } }',
    'Label { Text: %server.hello; TooltipText: %client.any; TextSpans: [(Text: "a"), (IsBold: true),]; }',
    '$L.@Row { @Text = "a"; } $L.@Row { Text: "b"; } $L.@Row { Text: "c"; FlexWeight: @Gap; }',
    "$L.@Box { @Closes = true; #Title { LayoutMode: Top; Label #Title {} } #Body { #Close { Disabled: true; } } }",
    '@Text = 1; @Mine = $L.@Row { @Text = "a"; }; @Mine #B { Style: $L.@Plain; }',
    "@Open = Label { Text: @Given; Style: (...@More); };",
    "@Sizes = (Small: 2, Large: 9); Group { FlexWeight: @Sizes.Large; OutlineColor: $L.@Plain.TextColor; }",
    "@Button = Button {}; Group { @Button = true; @Button { Visible: @Button; } }",
    "@W = 1; Group { @W = @W + 1; FlexWeight: @W; }",
    "$C.@Any { @Anchor = (Top: 1); Style: (Default: (LabelStyle: @Theirs)); Value: 2; #Id { #In { Text: @T; } } }",
    "@Unlisted = PopupLayerStyle(Rows: 2);",
]

# The fault is on the last line.
ERRORS = [
    ('Label {\nText: "a"', "ui-syntax", 'expected ";"'),
    ("Group {}\n}", "ui-syntax", "closes nothing"),
    ("Group {}\nGroup { Group {}", "ui-syntax", "never closed"),
    ("Group { Group {}; }", "ui-syntax", "remove this one"),
    ("Group {}\nVisible: true;", "ui-syntax", "outside every element"),
    ("Group #Slot_1 {}", "ui-syntax", '"_" of #Slot_1'),
    ("Group #my-row {}", "ui-syntax", '"-" of #my-row'),
    ("Group #1st {}", "ui-syntax", "starts with a letter"),
    ("Group Main {}", "ui-syntax", '"#Id"'),
    ("Label { Text: %client.a_b; }", "ui-syntax", '"_"'),
    ('Label { Text: "a\\nb"; }', "ui-syntax", "escapes"),
    ('Label { Text: "a; }', "ui-syntax", "never ends"),
    ("Label { Text: 'a'; }", "ui-syntax", "around a string"),
    ("/* open", "ui-syntax", "never ends"),
    ("# A comment", "ui-syntax", "starts with //"),
    ('$L.@Row { Visible: true;\n@Text = "a"; }', "ui-syntax", "move it up"),
    ('Group { $M = "../Library.ui"; }', "ui-syntax", "top of the file"),
    ("Group { Anchor: (Width: 100%); }", "ui-syntax", "write 100"),
    ("Group { Anchor: {Width: 1}; }", "ui-syntax", "( )"),
    ("Group { Anchor: (Top: 1 Left: 2); }", "ui-syntax", 'expected ","'),
    ("Group { Padding: (1, 2); }", "ui-syntax", "have names"),
    ("Group { Background: #12345; }", "ui-syntax", "not a colour"),
    ("Lable {}", "ui-unknown", '"Label"'),
    ('Label { text: "a"; }', "ui-unknown", '"Text"'),
    ("Label { FontSize: 3; }", "ui-unknown", "Style: (FontSize"),
    ("NumberField { Min: 3; }", "ui-unknown", "Slider"),
    ("Group { Anchor: (Widht: 3); }", "ui-unknown", '"Width"'),
    ("Label { Style: LableStyle(); }", "ui-unknown", '"LabelStyle"'),
    ("@Wide = 1; Group { FlexWeight: @Wdie; }", "ui-unknown", '"Wide"'),
    ("Group { Group { @A = 1; } FlexWeight: @A; }", "ui-unknown", "not defined"),
    ("@A = @B;\n@B = @A; Group { FlexWeight: @A; }", "ui-unknown", "itself"),
    ("$L.@Rwo {}", "ui-unknown", '"Row"'),
    ("$Lib.@Row {}", "ui-unknown", "nothing is imported"),
    ('$L.@Row { @Text = "a"; }\n$L.@Row {}', "ui-unknown", "Library.ui:4, @Text"),
    ("$L.@Box { #Close { Text: %server.hello; } }", "ui-unknown", "Button has no property"),
    ("Group { OutlineColor: $L.@Plain.TextColour; }", "ui-unknown", '"TextColor"'),
    ("$C.@Any { Visibel: true; }", "ui-unknown", '"Visible"'),
    ("$C.@Any { #Id { Style: (FontSise: 1, Wrap: true); } }", "ui-unknown", '"FontSize"'),
    ("$C.@Any { LayoutMode: Vertical; }", "ui-value", "TopScrolling"),
    ("Label { Style: (Alignment: Left); }", "ui-value", "Center, End, Start"),
    ('Group { LayoutMode: "Top"; }', "ui-value", "without quotes"),
    ('Label { Style: (TextColor: "#ffffff"); }', "ui-value", "a colour"),
    ("Group { Visible: 1; }", "ui-value", "true or false"),
    ("Label { Text: Hello; }", "ui-value", "the word Hello"),
    ('Label { Text: "a" + 1; }', "ui-value", "a number"),
    ('Label { TextSpans: (Text: "a"); }', "ui-value", "an array"),
    ("TextButton { Style: $L.@Plain; }", "ui-value", "TextButtonStyle"),
    ("Group { Anchor: (...$L.@Gap); }", "ui-value", "spread"),
    ("$L.@Row {\n@Text = 3; }", "ui-value", "Text takes a string"),
    ("$L.@Gap {}", "ui-value", "not a template"),
    ("@T = Group { Visible: 1; }; @T {} @T {}", "ui-value", "true or false"),
    ('$G = "Common.ui"; $G.@Any {}', "ui-value", '"../Common.ui"'),
    ('Group { Background: "../../../Icons/A.png"; }', "ui-value", "leads out"),
]
WARNINGS = [
    ("Carousel {}", "ui-unknown", "newer client"),
    ("Group { Wobble: 1; }", "ui-unknown", "newer client"),
    ("@Spare = LabelStyle(Alignment: Left);", "ui-value", "Start"),
    ("@Spare = Label { Txet: @Given; };", "ui-unknown", '"Text"'),
    ("@Height = 1; $C.@Any { FlexWeight: @Hieght; }", "ui-unknown", '"Height"'),
    ("$C.@Any { @Anchor = (Tpo: 1); }", "ui-unknown", '"Top"'),
    ("$L.@Box { #Titel {} }", "ui-unknown", "#Titel"),
    ("Label { Group {} Group {} }", "ui-value", "no children"),
    ('Label { Style: (FontName: "Arial"); }', "ui-value", "Secondary"),
    ("Group { Visible: true;\nVisible: false; }", "ui-syntax", "line 2"),
    ("Group { Background: #fff; }", "ui-syntax", "#rrggbb"),
    ("Group {\u00a0}", "ui-syntax", "no-break"),
    ('Group { Background: "#ffffff"; }', "ui-value", "in quotes"),
    ('Group { Background: "Frame.png"; }', "ui-value", '"../Frame.png"'),
    ('Group { Background: "Onw.png"; }', "file-missing", "Onw.png"),
    ('@Spare = (TexturePath: "Onw.png");', "file-missing", "Onw.png"),
    (f'AssetImage {{ AssetPath: "{UI}/Pages/Own.png"; }}', "ui-value", "leave that out"),
    ('$M = "../Libary.ui"; $M.@Row {}', "file-missing", "Libary.ui"),
    ("$C.@Any { @Text = %server.helo; }", "translation-missing", "server.helo"),
    ("Label { Text: %hello; }", "translation-missing", '"server.hello"'),
    ("Group #" + "A" * 300 + " {}", "limit", "in a name"),
    ("Group {" * 200, "limit", "128 levels"),
    ("@T = Group { @T {} }; @T {}", "limit", "contain itself"),
    ("@A0 = 1;" + "".join(f"@A{i + 1} = @A{i} + @A{i};" for i in range(40)), "limit", "steps"),
]


@pytest.fixture
def mod(game):
    game.configure("profile: hytale", stores="")
    game.write(f"base/{UI}/Library.ui", LIBRARY)
    game.write(f"base/{UI}/Frame@2x.png", b"")
    game.write(f"base/{UI}/Pages/Own.png", b"")
    game.write("base/Server/Languages/en-US/server.lang", "hello = Hello")
    return game


def of_markup(problems):
    return [problem for problem in problems if problem["file"].endswith(".ui")]


def places(problems):
    return [(problem["file"].split("/")[-1], problem["line"], problem["code"]) for problem in of_markup(problems)]


def test_sound_markup_has_no_problem(mod):
    for number, text in enumerate(SOUND):
        mod.write(f"base/{UI}/Pages/{number}.ui", HEAD + text)
    assert of_markup(mod.problems()) == []


@pytest.mark.parametrize("severity, table", [("error", ERRORS), ("warning", WARNINGS)], ids=["errors", "warnings"])
def test_each_mistake_is_one_problem_at_its_line(mod, severity, table):
    for number, (text, _, _) in enumerate(table):
        mod.write(f"base/{UI}/Pages/{number}.ui", HEAD + text)
    problems = of_markup(mod.problems())
    wrong = []
    for number, (text, code, words) in enumerate(table):
        own = [problem for problem in problems if problem["file"].endswith(f"/{number}.ui")]
        found = [(problem["severity"], problem["code"], problem["line"], words in problem["message"])
                 for problem in own]
        if found != [(severity, code, text.count("\n") + 2, True)]:
            wrong.append((text[:80], [(p["severity"], p["line"], p["message"]) for p in own]))
    assert not wrong, "\n".join(map(str, wrong))
    assert len(problems) == len(table)


def test_a_lost_sign_is_reported_where_it_belongs(mod):
    mod.write(f"base/{UI}/A.ui", 'Label {\n  Text: "a"\n\n  Visible: true;\n}')
    mod.write(f"base/{UI}/B.ui", 'Label {\n  Text: "a;\n}\nLabel {\n  Text: "b";\n}')
    assert places(mod.problems()) == [("A.ui", 2, "ui-syntax"), ("B.ui", 2, "ui-syntax")]


def test_files_as_editors_save_them(mod):
    text = '// Caf\u00e9\nLabel {\n\tTxet: "\u00e9";\n}\n'
    forms = {"Bom": text.encode("utf-8-sig"), "Cr": text.replace("\n", "\r"), "Crlf": text.replace("\n", "\r\n"),
             "Latin": text.encode("cp1252"), "Wide": text.encode("utf-16")}
    for name, content in forms.items():
        mod.write(f"base/{UI}/{name}.ui", content)
    assert sorted(places(mod.problems())) == sorted(
        [(f"{name}.ui", 3, "ui-unknown") for name in forms] + [("Wide.ui", 1, "encoding")])


def test_only_an_outline_tells_that_the_game_lacks_a_name(mod):
    mod.write(f"base/{UI}/Page.ui", 'Label { Background: "Theirs.png"; Text: %server.theirs; }\n'
              'Label { Background: "Nowhere.png"; }\nLabel { Text: %server.nowhere; }\n$X = "Gone.ui";\n'
              'ItemIcon { ItemId: "Nothing"; }')
    assert places(mod.problems()) == []
    mod.write("game.json", {"format": "assetd-outline", "version": 1, "packs": ["Hytale:Hytale"], "keys": {},
                            "files": [f"{UI}/Theirs@2x.png"], "translations": ["server.theirs"]})
    assert sorted(places(mod.problems("--outline", "game.json"))) == [
        ("Page.ui", 2, "file-missing"), ("Page.ui", 3, "translation-missing"), ("Page.ui", 4, "file-missing"),
        ("Page.ui", 5, "ref-missing")]


def test_the_games_own_markup_answers_and_is_not_judged(mod):
    pack = mod.mod("Game")
    mod.write(f"{pack}/manifest.json", {"Group": "Hytale", "Name": "Hytale"})
    mod.write(f"{pack}/{UI}/Common.ui", "@Title = Label { Style: (Wobble: 1); Text: @Text; };")
    mod.write(f"base/{UI}/Pages/A.ui", HEAD + '$C.@Title { @Text = "a"; }\n$C.@Title {}\n$C.@Titel {}')
    assert places(mod.problems()) == [("A.ui", 3, "ui-unknown"), ("A.ui", 4, "ui-unknown")]


def test_a_page_follows_an_edit_of_what_it_imports(mod):
    mod.write(f"base/{UI}/Pages/A.ui", HEAD + "Label { Style: $L.@Plain; Text: %server.hello; }")
    daemon = mod.serve()
    assert places(daemon.json("PROBLEMS")) == []
    for library, expected in [(LIBRARY.replace("Plain", "Simple"), [("A.ui", 2, "ui-unknown")]),
                              ("@Plain = (", [("Library.ui", 1, "ui-syntax")]), (LIBRARY, [])]:
        mod.common("UI/Custom/Library.ui", library)
        daemon.until(lambda: places(daemon.json("PROBLEMS")) == expected)
    assert "Pages/A.ui" in json.dumps(json.loads(mod.run("used-by", "--json", "Translation:server.hello").stdout))


def test_the_table_has_each_member_of_the_reference(mod, shared):
    with open(shared / "reference/ui-elements.tsv") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    values = {"Boolean": "true", "Integer": "1", "Number": "0.5", "String": '"a"', "Char": '"*"', "?": "1",
              "Color": "#ffffff", "Path": '"Frame.png"', "Font": '"Default"'}
    values |= {row["name"]: row["name"] + "()" for row in rows if row["kind"] == "object"}
    choices = {row["name"]: row["members"].split() for row in rows if row["kind"] == "enum"}
    lines = []
    for row in rows:
        name = row["name"].replace("*", "Group")
        for member, _, kind in (word.partition(":") for word in row["members"].split() if ":" in word):
            for value in choices.get(kind) or [f"[{values[kind[:-2]]}]" if kind.endswith("[]") else values[kind]]:
                lines.append(f"@V{len(lines)} = {name}({member}: {value});" if row["kind"] == "object" else
                             f"{name} {{ {member}: {value}; {'Group {}' * (row['children'] == 'yes')} }}")
    mod.write(f"base/{UI}/All.ui", "\n".join(lines))
    assert len(lines) > 600 and of_markup(mod.problems()) == []
