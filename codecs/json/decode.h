/* A file's bytes to one canonical JSON object, or to a problem that says what to mend. */
#pragma once

#include "codecs/json/layout.h"

struct json_dialect {
    size_t max_depth;
    bool warn_if_game_rejects;
    bool game_takes_comments;
    bool accepts_any_value;
};

/* Adds what it finds to `problems`. On failure the last of them is the cause. */
bool json_decode(struct text bytes, struct json_dialect dialect, struct place place,
                 struct json_document *out, problem_list *problems);
/* The same without the shortcut for plain files, which tests hold against this. */
bool json_decode_thoroughly(struct text bytes, struct json_dialect dialect, struct place place,
                            struct json_document *out, problem_list *problems);

/* Patches can make a value deeper than any file. */
#define MAX_STORED_DEPTH 2040

/* For an object that was canonical when it was stored, in a file that may be a stranger's. Its
 * layout may follow a terminator. */
bool json_decode_stored(struct text bytes, struct json_document *out);

bool json_fault_is_single_quote(const struct problem *cause);
