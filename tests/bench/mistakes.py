"""Plants seeded mistakes in a copy of some mods, one at a time, and counts those that `check` names.

    mistakes.py ASSETD MODS OUTLINE [--count N] [--seed N] [-- OPTION OF CHECK...]

Places are drawn from the text of the files alone, without asking assetd what it checks. A mistake counts as named if
a new problem that `check` shows stands at its line, or for a file that went, at a line that names the file.
"""
import argparse
import collections
import json
import random
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

MEMBER = re.compile(r'"([A-Z][A-Za-z]{3,})"\s*:')
VALUE = re.compile(r'"([\w./@-]{4,})"(?!\s*:)')
SCALAR = re.compile(r'(?<=":)\s*(-?\d[\d.]*|true|false)')
SHOWN = re.compile(r"^(.+?):(\d+):\d+: (?:error|warning): (.*)", re.M)


def slip(dice, word):
    """Doubles, drops or swaps a letter."""
    at = dice.choice([at for at in range(1, len(word) - 1) if word[at].isalpha() and word[at] != word[at + 1]] or [1])
    return dice.choice([word[:at] + word[at] + word[at:], word[:at] + word[at + 1:],
                        word[:at] + word[at + 1] + word[at] + word[at + 2:]])


def recase(dice, word):
    at = dice.choice([at for at, letter in enumerate(word) if letter.isalpha()])
    return word[:at] + word[at].swapcase() + word[at + 1:]


class Mods:
    def __init__(self, folder, outline, command):
        self.folder, self.command = folder, command
        report = json.loads(self.run("--json", "--verbose"))
        foreign = {file for gap in report["coverage"]["gaps"] if gap["reason"] == "plugin" for file in gap["files"]}
        files = sorted(file for file in folder.rglob("*") if file.is_file() and str(file) not in foreign)
        self.texts = {file: text for file in files if "Server" in file.parts
                      and (text := file.read_bytes().decode(errors="replace")).lstrip("\ufeff \r\n").startswith("{")}
        self.keys = {key for keys in outline["keys"].values() for key in keys} | {file.stem for file in self.texts}
        paths = {file: str(file).partition("/Common/")[2] for file in files if "Common" in file.parts}
        self.exact = {path.removeprefix("Common/") for path in outline["files"]} | {*paths.values()}
        self.exact |= {*outline["translations"]} | {
            f"{file.stem}.{line.partition('=')[0].strip()}" for file in files if file.suffix == ".lang"
            for line in file.read_text().splitlines()}
        self.mentions = collections.defaultdict(set)
        for file, text in self.texts.items():
            for number, line in enumerate(text.split("\n"), 1):
                for name in VALUE.findall(line):
                    self.mentions[name].add((str(file), number))
        names = {**paths, **{file: file.stem for file in self.texts}}
        # A file that overrides the game's, or that another mod has too, would not be missed.
        defined = collections.Counter([*names.values(), *(key for keys in outline["keys"].values() for key in keys),
                                       *(path.removeprefix("Common/") for path in outline["files"])])
        self.named = [(file, name) for file, name in names.items()
                      if defined[name] == 1 and any(user != str(file) for user, _ in self.mentions[name])]
        self.known = self.shown()

    def run(self, *options):
        return subprocess.run([*self.command, "--mods", self.folder, *options], capture_output=True, text=True).stdout

    def shown(self):
        return {(file, int(line), message) for file, line, message in SHOWN.findall(self.run())}

    def news(self):
        return {(file, line) for file, line, _ in self.shown() - self.known}

    def edit(self, dice, pattern, change, suits=lambda _: True):
        while True:
            file, text = dice.choice(list(self.texts.items()))
            if places := [found for found in pattern.finditer(text) if suits(found[1])]:
                break
        found = dice.choice(places)
        wrong = change(dice, found[1])
        line = text.count("\n", 0, found.start(1)) + 1
        original = file.read_bytes()
        file.write_bytes((text[:found.start(1)] + wrong + text[found.end(1):]).encode())
        is_named = (str(file), line) in self.news()
        file.write_bytes(original)
        return is_named, f"{file}:{line}: {found[1]} -> {wrong}"

    def move(self, dice, place_of, suits=lambda _: True):
        file, name = dice.choice([(file, name) for file, name in self.named if suits(file)])
        other = place_of(file)
        other.parent.mkdir(exist_ok=True)
        file.rename(other)
        is_named = bool(self.news() & self.mentions[name])
        other.rename(file)
        return is_named, f"{file} -> {other}"


def is_common(file):
    return "Common" in file.parts


KINDS = {
    "a letter in a member": lambda mods, dice: mods.edit(dice, MEMBER, slip),
    "a letter in a key": lambda mods, dice: mods.edit(dice, VALUE, slip, mods.keys.__contains__),
    "a letter in a path or translation": lambda mods, dice: mods.edit(dice, VALUE, slip, mods.exact.__contains__),
    "the case of a member": lambda mods, dice: mods.edit(dice, MEMBER, recase),
    "the case of a path or translation": lambda mods, dice: mods.edit(dice, VALUE, recase, mods.exact.__contains__),
    "a type": lambda mods, dice: mods.edit(dice, SCALAR, lambda dice, value: dice.choice([f'"{value}"', f"[{value}]"])),
    "a moved file": lambda mods, dice: mods.move(dice, lambda file: file.parent / "Old" / file.name, is_common),
    "a deleted file": lambda mods, dice: mods.move(dice, lambda _: mods.folder.parent / "deleted"),
    "a half-done rename": lambda mods, dice: mods.move(dice, lambda file: file.with_name("New_" + file.name)),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("assetd", "mods", "outline"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("options", nargs="*")
    arguments = parser.parse_intermixed_args()
    dice = random.Random(arguments.seed)
    results = collections.defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        mods = Mods(shutil.copytree(arguments.mods, Path(scratch, "mods")), json.loads(arguments.outline.read_text()),
                    [arguments.assetd, "check", *arguments.options])
        for number in range(arguments.count):
            kind = list(KINDS)[number % len(KINDS)]
            is_named, description = KINDS[kind](mods, dice)
            results[kind].append(is_named)
            if not is_named:
                print(f"missed {kind}: {description.replace(f'{mods.folder}/', '')}", flush=True)
    for kind, named in [*results.items(), ("all", sum(results.values(), []))]:
        print(f"| {kind} | {sum(named)} of {len(named)} |")


if __name__ == "__main__":
    main()
