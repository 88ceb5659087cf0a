#include "codecs/asset/pieces.h"

#include "codecs/json/compare.h"
#include "codecs/json/write.h"

/* Up to this many names are quicker to compare than one is to hash. */
enum {
    FEW_NAMES = 4
};

static void piece_clear(void *object)
{
    buffer_clear(&((struct piece *)object)->owned);
}

static struct piece *add_named(piece_list *pieces, struct text name)
{
    struct piece *piece = item_new(sizeof *piece, name, piece_clear);
    list_add(pieces, piece);
    return piece;
}

struct piece *pieces_add(piece_list *pieces, struct text value)
{
    struct piece *piece = add_named(pieces, NO_TEXT);
    piece->value = value;
    return piece;
}

void pieces_put_elements(struct buffer *out, const piece_list *pieces)
{
    list_each (piece, pieces)
        if ((*piece)->value.data)
            json_put_json(out, NULL, (*piece)->value);
}

/* The piece that was first noted for such a value. If there is none, `piece` is, unless NULL. */
static struct piece *find_or_note(struct table *by_hash, struct text value, struct piece *piece)
{
    uint64_t hash = json_hash(value);
    struct text key = { (const char *)&hash, sizeof hash };
    struct piece *noted = table_get_pointer(by_hash, key);
    if (!noted && piece)
        table_set_pointer(by_hash, key, piece);
    return noted;
}

void pieces_drop_present(piece_list *added, const piece_list *old)
{
    struct table by_hash = { 0 };
    list_each (piece, added) {
        const struct piece *twin =
            (*piece)->value.data ? find_or_note(&by_hash, (*piece)->value, *piece) : NULL;
        if (twin && json_equivalent(twin->value, (*piece)->value))
            (*piece)->value = NO_TEXT;
    }
    list_each (run, old) {
        for (struct json_cursor element = { .rest = (*run)->value }; json_step(&element);) {
            struct piece *twin =
                added->count == 1 ? added->items[0] : find_or_note(&by_hash, element.value, NULL);
            if (twin && json_equivalent(twin->value, element.value))
                twin->value = NO_TEXT;
        }
    }
    table_clear(&by_hash);
}

struct piece *member_pieces_find(const struct member_pieces *members, struct text name)
{
    if (members->named.count > FEW_NAMES)
        return table_find(&members->by_name, name);
    list_each (piece, &members->named)
        if (text_equal((*piece)->item.name, name))
            return *piece;
    return NULL;
}

void member_pieces_name(struct member_pieces *members, struct text name)
{
    if (!member_pieces_find(members, name))
        table_put(&members->by_name, add_named(&members->named, name));
}

void member_pieces_read(struct member_pieces *members, const json_outline *outline, struct text old)
{
    members->old = is_json_object(old) ? old : TEXT("{}");
    for (struct json_cursor member = json_enter(members->old);
         members->found.count < members->named.count && json_outline_step(outline, &member);) {
        struct piece *piece = member_pieces_find(members, member.name);
        if (!piece)
            continue;
        piece->value = member.value;
        piece->was = text_between(json_quoted_name(member.name).data, text_end(member.value));
        list_add(&members->found, piece);
    }
}

static void put_member(struct buffer *out, const struct piece *piece)
{
    if (!piece->value.data)
        return;
    json_put_escaped(out, piece->item.name);
    buffer_add(out, piece->value);
}

/* The members after the mark at `before` and up to the one at `after`: commas or brackets. */
static void put_run(struct buffer *out, const char *before, const char *after)
{
    if (before + 1 < after)
        json_put_json(out, NULL, text_between(before + 1, after));
}

void member_pieces_write(struct buffer *out, const struct member_pieces *members)
{
    const char *mark = members->old.data;
    buffer_add_char(out, '{');
    list_each (piece, &members->found) {
        put_run(out, mark, (*piece)->was.data - 1);
        put_member(out, *piece);
        mark = text_end((*piece)->was);
    }
    put_run(out, mark, text_end(members->old) - 1);
    list_each (piece, &members->named)
        if (!(*piece)->was.data)
            put_member(out, *piece);
    buffer_add_char(out, '}');
}

void member_pieces_clear(struct member_pieces *members)
{
    table_clear(&members->by_name);
    list_clear(&members->found);
    shared_list_clear(&members->named);
}

struct piece *piece_finder_find(struct piece_finder *finder, struct text field, struct text wanted,
                                size_t *bytes)
{
    if (!text_equal(finder->field, field))
        piece_finder_clear(finder);
    finder->field = field;
    struct piece *piece = find_or_note(&finder->by_hash, wanted, NULL);
    if (piece) {
        *bytes += piece->value.length;
        if (json_equivalent(json_member(piece->value, field), wanted))
            return piece;
        piece_finder_clear(finder);
    }
    while (finder->passed < finder->pieces->count) {
        piece = finder->pieces->items[finder->passed++];
        *bytes += piece->value.length;
        struct text value = json_member(piece->value, field);
        if (value.data)
            find_or_note(&finder->by_hash, value, piece);
        if (json_equivalent(value, wanted))
            return piece;
    }
    return NULL;
}

void piece_finder_clear(struct piece_finder *finder)
{
    table_clear(&finder->by_hash);
    finder->passed = 0;
}
