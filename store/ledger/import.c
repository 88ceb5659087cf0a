#include "codecs/base/fold.h"
#include "store/ledger/text.h"

enum {
    MAX_RESERVED = 1 << 20
};

/* One store's numbers: those of the ledger, then those that the import adds. */
struct merger {
    const struct ledger_text *text;
    const struct store_type *type; /* NULL for a store that the configuration lacks. */
    LIST(const char *) keys;
    struct table by_key;
    ledger_row_list additions;
    struct import_result *result;
    struct error *error;
};

struct known_key {
    struct item item;
    size_t number;
};

static void learn(struct merger *merger, const char *key)
{
    char *folded = fold_copy(text_of(key));
    struct known_key *known =
        table_adopt(&merger->by_key, item_new(sizeof *known, text_of(folded), NULL));
    known->number = merger->keys.count;
    list_add(&merger->keys, key);
    free(folded);
}

static void add(struct merger *merger, const char *store, char *key)
{
    list_add(&merger->additions,
             (struct ledger_row){ xstrdup(store), (uint32_t)merger->keys.count, key });
    learn(merger, key);
}

static bool are_one_key(const struct store_type *type, const char *a, const char *b)
{
    for (size_t i = 0; type && i < type->aliases.count; i++) {
        const struct key_alias *alias = &type->aliases.items[i];
        if ((fold_equal(text_of(alias->old_key), text_of(a)) &&
             fold_equal(text_of(alias->new_key), text_of(b))) ||
            (fold_equal(text_of(alias->old_key), text_of(b)) &&
             fold_equal(text_of(alias->new_key), text_of(a))))
            return true;
    }
    return fold_equal(text_of(a), text_of(b));
}

static bool merge_row(struct merger *merger, const struct ledger_row *row)
{
    const char *name = merger->text->name;
    if (row->number < merger->keys.count) {
        merger->result->known++;
        return are_one_key(merger->type, merger->keys.items[row->number], row->key) ||
               error_set(merger->error,
                         "%s:%u: the number %u already belongs to \"%s\", so \"%s\" cannot have it",
                         name, row->line, row->number, merger->keys.items[row->number], row->key);
    }
    char *folded = fold_copy(text_of(row->key));
    const struct known_key *known = table_find(&merger->by_key, text_of(folded));
    free(folded);
    if (known)
        return error_set(merger->error,
                         "%s:%u: \"%s\" already has the number %zu, and would move to %u", name,
                         row->line, row->key, known->number, row->number);
    merger->result->reserved += row->number - merger->keys.count;
    if (merger->result->reserved > MAX_RESERVED)
        return error_set(merger->error, "%s:%u: limit: the numbers have more than %d gaps", name,
                         row->line, MAX_RESERVED);
    /* No file can have a key that starts with a dot. */
    while (merger->keys.count < row->number)
        add(merger, row->store, xformat(".unused-%zu", merger->keys.count));
    add(merger, row->store, xstrdup(row->key));
    merger->result->added++;
    return true;
}

static bool begin_store(struct merger *merger, const struct ledger_row *first,
                        const ledger_row_list *existing, const struct ruleset *rules)
{
    merger->type = ruleset_find(rules, text_of(first->store));
    merger->keys.count = 0;
    table_clear(&merger->by_key);
    list_each (row, existing)
        if (strcmp(row->store, first->store) == 0)
            learn(merger, row->key);
    /* An export may have a plugin's store. In a list that was typed, it is more likely a slip. */
    if (merger->type || merger->keys.count || merger->text->id)
        return true;
    char *message = ruleset_explain_unknown(rules, text_of(first->store));
    error_set(merger->error, "%s:%u: %s", merger->text->name, first->line, message);
    free(message);
    return false;
}

bool ledger_import(struct ledger *ledger, const struct ledger_text *text,
                   const struct ruleset *rules, struct import_result *result, struct error *error)
{
    ledger_row_list existing = { 0 };
    struct merger merger = { text, .result = result, .error = error };
    bool ok = ledger_list(ledger, &existing, error);
    list_each (row, &text->rows) {
        if (ok && (row == text->rows.items || strcmp(row->store, row[-1].store) != 0))
            ok = begin_store(&merger, row, &existing, rules);
        ok = ok && merge_row(&merger, row);
    }
    ok = ok && ledger_append(ledger, &merger.additions, error);
    ledger_rows_clear(&merger.additions);
    ledger_rows_clear(&existing);
    list_clear(&merger.keys);
    table_clear(&merger.by_key);
    return ok;
}
