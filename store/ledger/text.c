#include "store/ledger/text.h"

#include "codecs/base/encoding.h"
#include "codecs/base/fold.h"
#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

#define HEADING "# assetd index ledger, format "

static void write_row(struct buffer *out, const struct ruleset *rules, const struct ledger_row *row)
{
    const struct store_type *type = ruleset_find(rules, text_of(row->store));
    struct text key = text_of(row->key);
    buffer_format(out, "%s\t%u\t", type ? type->name : row->store, row->number);
    if (text_is_plain(key, SIZE_MAX) && row->key[0] != '"' && text_trim(key).length == key.length)
        buffer_add(out, key);
    else
        json_write_string(out, key);
    buffer_add_char(out, '\n');
}

bool ledger_export(struct ledger *ledger, const struct ruleset *rules, struct buffer *out,
                   struct error *error)
{
    ledger_row_list rows = { 0 };
    bool ok = ledger_list(ledger, &rows, error);
    buffer_format(out, HEADING "1\n# id %s\n", ledger_id(ledger));
    list_each (row, &rows)
        write_row(out, rules, row);
    ledger_rows_clear(&rows);
    return ok;
}

/* NULL if it is in quotes, but no JSON string. */
static char *read_field(struct text field)
{
    field = text_trim(field);
    if (!is_json_string(field))
        return text_copy(field);
    struct buffer json = { 0 };
    char *string = json_canonicalize(field, false, &json, NULL) == JSON_PARSED
                       ? json_string_copy(buffer_text(&json))
                       : NULL;
    buffer_clear(&json);
    return string;
}

static char separator_of(struct text line)
{
    for (const char *mark = "\t,;"; *mark; mark++) {
        struct text rest = line;
        text_cut(&rest, *mark);
        rest = text_trim(rest);
        if (rest.length &&
            (*mark == '\t' || ascii_is_digit(rest.data[rest.data[0] == '"' && rest.length > 1])))
            return *mark;
    }
    return ' ';
}

static bool parse_row(struct ledger_text *text, struct text line, uint32_t line_number,
                      struct error *error)
{
    char separator = separator_of(line);
    char *store = read_field(text_cut(&line, separator));
    line = text_trim(line);
    char *digits = read_field(text_cut(&line, separator));
    struct ledger_row row = { store ? fold_copy(text_of(store)) : NULL, 0, read_field(line),
                              line_number };
    int64_t number = -1;
    bool ok = row.store && *row.store && row.key && *row.key &&
              !text_contains(text_trim(line), TEXT("\t")) &&
              text_to_integer(text_of(digits), &number) && number >= 0 && number < INT32_MAX;
    row.number = (uint32_t)number;
    list_add(&text->rows, row);
    free(store);
    free(digits);
    return ok || error_set(error,
                           "%s:%u: expected a store, a whole number from 0 and a key, such as "
                           "\"Block 12 Stone\"; "
                           "start any other line with #",
                           text->name, line_number);
}

static bool parse_comment(struct ledger_text *text, struct text line, uint32_t line_number,
                          struct error *error)
{
    if (text_starts_with(line, TEXT(HEADING)) && !text_is(text_from(line, strlen(HEADING)), "1"))
        return error_set(error, "%s:%u: this format needs a newer assetd", text->name, line_number);
    if (!text_starts_with(line, TEXT("# id ")))
        return true;
    char *id = fold_copy(text_trim(text_from(line, strlen("# id "))));
    if (strlen(id) == 32 && strspn(id, "0123456789abcdef") == 32)
        string_replace(&text->id, id);
    else
        free(id);
    return true;
}

static int compare_rows(const void *a, const void *b)
{
    const struct ledger_row *left = a;
    const struct ledger_row *right = b;
    int order = strcmp(left->store, right->store);
    if (!order)
        order = COMPARE(left->number, right->number);
    return order ? order : COMPARE(left->line, right->line);
}

bool ledger_text_parse(struct ledger_text *text, const char *name, struct text bytes,
                       struct error *error)
{
    struct unicode_text unicode = { 0 };
    text->name = xstrdup(name);
    bool ok = encoding_decode(bytes, &unicode) ||
              error_set(error, "%s:%u: %s", name, unicode.fault.line, unicode.complaint);
    struct text rest = unicode.text;
    char line_end = text_contains(rest, TEXT("\n")) ? '\n' : '\r';
    for (uint32_t number = 1; ok && rest.data; number++) {
        struct text line = text_trim(text_cut(&rest, line_end));
        if (line.length)
            ok = (line.data[0] == '#' ? parse_comment : parse_row)(text, line, number, error);
    }
    if (ok)
        list_sort(&text->rows, compare_rows);
    buffer_clear(&unicode.converted);
    return ok && (text->rows.count || text->id || error_set(error, "%s has no numbers", name));
}

void ledger_text_clear(struct ledger_text *text)
{
    free(text->name);
    free(text->id);
    ledger_rows_clear(&text->rows);
}
