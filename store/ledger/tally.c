#include "store/ledger/tally.h"

#include <inttypes.h>

#define HEADER "assetd served, format 1"

typedef LIST(const struct store_tally *) row_list;

struct store_tally *tally_row(struct table *tally, struct text store)
{
    struct store_tally *row = table_find(tally, store);
    return row ? row : table_adopt(tally, item_new(sizeof *row, store, NULL));
}

static row_list sorted_rows(const struct table *tally)
{
    row_list rows = { 0 };
    table_each (const struct store_tally, row, tally)
        list_add(&rows, row);
    list_sort(&rows, item_compare);
    return rows;
}

void tally_write(struct buffer *out, const struct table *tally)
{
    row_list rows = sorted_rows(tally);
    buffer_add_string(out, HEADER "\n");
    list_each (row, &rows) {
        struct shown_digest shown = digest_show((*row)->digest);
        buffer_format(out, "%" PRIu32 " %s %s\n", (*row)->count,
                      (*row)->has_digest ? shown.digits : "-", (*row)->item.name.data);
    }
    list_clear(&rows);
}

static bool parse_row(struct table *tally, struct text line)
{
    int64_t count;
    if (!text_to_integer(text_cut(&line, ' '), &count) || count < 0 || count > UINT32_MAX)
        return false;
    struct text digits = text_cut(&line, ' ');
    if (!text_is_plain(line, SIZE_MAX) || table_find(tally, line))
        return false;
    struct store_tally *row = tally_row(tally, line);
    row->count = (uint32_t)count;
    row->has_digest = !text_equal(digits, TEXT("-"));
    for (size_t i = 0; row->has_digest && i < digits.length; i++) {
        if (ascii_hex_value(digits.data[i]) < 0)
            return false;
        row->digest = row->digest << 4 | (uint64_t)ascii_hex_value(digits.data[i]);
    }
    return !row->has_digest || digits.length == 16;
}

bool tally_parse(struct table *tally, struct text text)
{
    bool ok = text_equal(text_trim(text_cut(&text, '\n')), TEXT(HEADER));
    while (ok && text.length) {
        struct text line = text_cut(&text, '\n');
        line.length -= text_ends_with(line, TEXT("\r"));
        ok = !line.length || parse_row(tally, line);
    }
    if (!ok)
        table_clear(tally);
    return ok;
}

bool ledger_find_lack(const struct ledger *ledger, const struct table *tally, bool compares_keys,
                      char **lack, struct error *error)
{
    struct table held = { 0 };
    row_list rows = sorted_rows(tally);
    bool ok = ledger_tally(ledger, &held, error);
    for (size_t i = 0; ok && !*lack && i < rows.count; i++) {
        const struct store_tally *wanted = rows.items[i];
        struct text store = wanted->item.name;
        uint32_t count = tally_row(&held, store)->count;
        uint64_t digest = wanted->digest;
        if (count < wanted->count)
            *lack = xformat("it has %" PRIu32 " of the %" PRIu32 " numbers of the store %s", count,
                            wanted->count, store.data);
        else if (compares_keys && wanted->has_digest)
            ok = ledger_digest(ledger, store, wanted->count, &digest, error);
        if (ok && digest != wanted->digest)
            *lack = xformat("it has other keys among the first %" PRIu32 " numbers of the store %s",
                            wanted->count, store.data);
    }
    list_clear(&rows);
    table_clear(&held);
    return ok;
}
