/* What `assetd index import` reads. */
#include "store/ledger/text.h"
#include "tests/fuzz/targets.h"

void fuzz_ledger_text(struct text input)
{
    struct ledger_text text = { 0 };
    struct error error = { 0 };
    if (ledger_text_parse(&text, "table.txt", input, &error))
        list_each (row, &text.rows)
            REQUIRE(*row->store && *row->key && row->line);
    else
        REQUIRE(text_starts_with(text_of(error.message), TEXT("table.txt")));
    ledger_text_clear(&text);
    error_clear(&error);
}
