/* A ledger as text that suits git: a line for each number, sorted, with tabs between its parts.
 *
 *     # assetd index ledger, format 1
 *     # id 3f0c...
 *     Block   0   Empty
 *
 * A key that starts with a quote, or has a control character or a space at either end, is a JSON
 * string. */
#pragma once

#include "store/ledger/ledger.h"

struct ledger_text {
    char *name;           /* Of its file. */
    char *id;             /* NULL if it gives none. */
    ledger_row_list rows; /* By store and number. */
};

struct import_result {
    size_t added;
    size_t known;
    size_t reserved;
};

bool ledger_export(struct ledger *ledger, const struct ruleset *rules, struct buffer *out,
                   struct error *error);

/* Takes other encodings and line ends too, and spaces, commas or semicolons where a line has no
 * tab. */
bool ledger_text_parse(struct ledger_text *text, const char *name, struct text bytes,
                       struct error *error);
void ledger_text_clear(struct ledger_text *text);

/* All or nothing. It refuses to give a number or a key a second meaning. Gaps are reserved for
 * good. */
bool ledger_import(struct ledger *ledger, const struct ledger_text *text,
                   const struct ruleset *rules, struct import_result *result, struct error *error);
