/* What `assetd index import` reads, and the tally of what was served. */
#include "store/ledger/tally.h"
#include "store/ledger/text.h"
#include "tests/fuzz/targets.h"

static void read_as_tally(struct text input)
{
    struct buffer text = { 0 };
    struct table tally = { 0 };
    struct table again = { 0 };
    tally_write(&text, &tally);
    buffer_add(&text, input);
    if (tally_parse(&tally, buffer_text(&text))) {
        text.length = 0;
        tally_write(&text, &tally);
        REQUIRE(tally_parse(&again, buffer_text(&text)) && again.count == tally.count);
    }
    table_clear(&again);
    table_clear(&tally);
    buffer_clear(&text);
}

void fuzz_ledger_text(struct text input)
{
    read_as_tally(input);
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
