#include "server/cli/conflict_pairs.h"

#include "codecs/base/table.h"
#include "codecs/json/scan.h"

struct pair {
    struct item item;
    struct text packs[2]; /* JSON strings. The first loses in the first conflict. */
    size_t lost[2];
    struct table addresses;
    struct text first_address;
};

static void pair_clear(void *object)
{
    table_clear(&((struct pair *)object)->addresses);
}

/* With patches, each of two packs can lose to the other. */
static void count_conflict(struct table *pairs, struct text conflict)
{
    struct text loser = json_member(json_member(conflict, TEXT("lost")), TEXT("pack"));
    struct text winner = json_member(json_member(conflict, TEXT("winner")), TEXT("pack"));
    struct text address = json_member(conflict, TEXT("address"));
    if (!is_json_string(loser) || !is_json_string(winner) || !is_json_string(address))
        return;
    bool is_sorted = text_compare(loser, winner) < 0;
    struct buffer key = { 0 };
    buffer_add(&key, is_sorted ? loser : winner);
    buffer_add(&key, is_sorted ? winner : loser);
    struct pair *pair = table_find(pairs, buffer_text(&key));
    if (!pair) {
        pair = table_adopt(pairs, item_new(sizeof *pair, buffer_text(&key), pair_clear));
        pair->packs[0] = loser;
        pair->packs[1] = winner;
        pair->first_address = address;
    }
    pair->lost[!text_equal(loser, pair->packs[0])]++;
    table_add_name(&pair->addresses, address);
    buffer_clear(&key);
}

static int compare_pairs(const void *a, const void *b)
{
    const struct pair *one = *(const struct pair *const *)a;
    const struct pair *other = *(const struct pair *const *)b;
    int by_count = COMPARE(other->lost[0] + other->lost[1], one->lost[0] + one->lost[1]);
    return by_count ? by_count : item_compare(a, b);
}

static void write_string(struct buffer *out, struct text string)
{
    char *plain = json_string_copy(string);
    buffer_add_printable(out, text_of(plain));
    free(plain);
}

static void write_pair(struct buffer *out, const struct pair *pair)
{
    write_string(out, pair->packs[0]);
    buffer_add_string(out, " loses ");
    buffer_add_count(out, pair->lost[0], "edit");
    buffer_add_string(out, " to ");
    write_string(out, pair->packs[1]);
    if (pair->lost[1])
        buffer_format(out, ", which loses %zu to it", pair->lost[1]);
    buffer_add_string(out, ", in ");
    write_string(out, pair->first_address);
    if (pair->addresses.count > 1)
        buffer_format(out, " and %zu more", pair->addresses.count - 1);
    buffer_add_char(out, '\n');
}

void write_conflict_pairs(struct buffer *out, struct text conflicts)
{
    struct table pairs = { 0 };
    LIST(const struct pair *) sorted = { 0 };
    for (struct json_cursor conflict = json_enter(conflicts); json_step(&conflict);)
        count_conflict(&pairs, conflict.value);
    table_each (const struct pair, pair, &pairs)
        list_add(&sorted, pair);
    list_sort(&sorted, compare_pairs);
    list_each (pair, &sorted)
        write_pair(out, *pair);
    list_clear(&sorted);
    table_clear(&pairs);
}
