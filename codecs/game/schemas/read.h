/* Reads the game's dialect of JSON Schema into forms. What it does not understand, it lets pass. */
#pragma once

#include "codecs/game/schemas/export.h"

struct form_reader {
    struct game_schemas *schemas; /* Which owns the forms. */
    const char *file;
    struct table short_forms; /* By their text. Most of an export is the same few, repeated. */
};

struct form_file {
    const struct form *root;
    /* Either may be none. */
    struct text hints;
    struct text definitions;
};

struct form_file form_read_file(struct form_reader *reader, struct text json);
const struct form *form_read(struct form_reader *reader, struct text body);
