#!/usr/bin/python3
"""Prints assetd/fold_data.lua from the installed utf8proc, with which the daemon folds names."""
import ctypes
import ctypes.util
import textwrap

FOLDING = 2 | 8 | 1024  # STABLE, COMPOSE and CASEFOLD, as in codecs/base/fold_unicode.c.
HANGUL = range(0xAC00, 0xD7A4)

library = ctypes.CDLL(ctypes.util.find_library("utf8proc"))
library.utf8proc_unicode_version.restype = ctypes.c_char_p
library.utf8proc_get_property.restype = ctypes.POINTER(ctypes.c_int16)  # The category, and the combining class.

parts, classes, room = [], [], (ctypes.c_int32 * 32)()
for code in range(0x80, 0x110000):
    count = library.utf8proc_decompose_char(code, room, ctypes.c_ssize_t(len(room)), FOLDING, None)
    if room[:count] != [code] and code not in HANGUL:
        parts.append(f"{code:x}=" + "+".join(f"{part:x}" for part in room[:count]))
    elif combining_class := library.utf8proc_get_property(code)[1]:
        classes.append(f"{code:x}={combining_class:x}")

print(f"""-- Printed by print_fold_data.py, from Unicode {library.utf8proc_unicode_version().decode()}.
-- In hexadecimal: what each character folds and decomposes into, and the combining class of each mark.
return {{ parts = [[
{textwrap.fill(" ".join(parts), 120)}
]], classes = [[
{textwrap.fill(" ".join(classes), 120)}
]] }}""")
