"""The Lua client's JSON reader against Python's, on seeded random texts, whole and damaged."""
import json
import math
import random

import pytest
from harness import output_of
from lua_view import ENVIRONMENT, RUNTIMES, STORIES

CHARACTERS = 'ab "\\/{}[]:,%^-\0\b\n\x1f\x7f\x80é\u2028\ud7ff\ue000\uffff😀\U0010ffff'
NOISE = [*'"\\{}[]:,.-+eE019 \t\n\r\f\0u/x', "", "\\u", "\\ud83d", "\\uDE00", "null", "true", "NaN", "0x1", "\ufeff"]


def random_text(chance):
    return "".join(chance.choices(CHARACTERS, k=chance.randrange(5)))


def random_value(chance, depth):
    kind = chance.randrange(7 if depth else 4)
    if kind == 4:
        return [random_value(chance, depth - 1) for _ in range(chance.randrange(4))]
    if kind > 4:
        return {random_text(chance): random_value(chance, depth - 1) for _ in range(chance.randrange(4))}
    return [chance.choice([None, True, False]), random_text(chance),
            chance.randint(-2 ** 64, 2 ** 64) >> chance.randrange(66),
            chance.uniform(-1, 1) * 10.0 ** chance.randint(-30, 30)][kind]


def random_document(chance):
    text = json.dumps(random_value(chance, 3), ensure_ascii=chance.random() < 0.5, indent=chance.choice([None, "\t"]))
    for _ in range(chance.randrange(3)):
        at = chance.randrange(len(text) + 1)
        text = text[:at] + chance.choice(NOISE) + text[at + chance.randrange(2):]
    return text


def finite(digits):
    if not math.isfinite(number := float(digits)):
        raise OverflowError
    return number


def refuse(word):
    raise ValueError(word)


def members(pairs):
    json.dumps(pairs, ensure_ascii=False).encode()  # Half a surrogate pair is refused, also in a repeated member.
    return dict(pairs)


def reading_of(text):
    """Numbers are floats, as in LuaJIT, and -0 is 0, as in Lua 5.4."""
    try:
        value = json.loads(text, parse_float=lambda digits: finite(digits) + 0.0, parse_constant=refuse,
                           parse_int=lambda digits: finite(digits) + 0.0, object_pairs_hook=members)
        return json.dumps(value, ensure_ascii=False, sort_keys=True).encode()
    except ValueError:
        return "PROTOCOL"


@pytest.mark.parametrize("runtime", RUNTIMES)
def test_the_reader_takes_and_refuses_what_python_does(runtime):
    chance, cases = random.Random(runtime), {}
    while len(cases) < 2000:
        text = random_document(chance)
        try:
            cases[text] = reading_of(text)
        except OverflowError:
            pass  # Lua reads it as infinite, which has no JSON to compare.
    assert 500 < list(cases.values()).count("PROTOCOL") < 1500
    lines = output_of(runtime, STORIES / "read_json.lua", input="".join(text.encode().hex() + "\n" for text in cases),
                      env=ENVIRONMENT, encoding="utf-8").split("\n")[:-1]
    for (text, expected), line in zip(cases.items(), lines, strict=True):
        assert line == expected if expected == "PROTOCOL" else reading_of(line) == expected, text
