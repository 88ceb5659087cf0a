#include "store/history/part.h"

struct part part_new_stored(enum part_kind kind, struct text name, struct text detail,
                            const struct content_hash *hash)
{
    struct part part = { .kind = kind, .has_content = hash != NULL };
    if (hash)
        part.hash = *hash;
    char *bytes = xmalloc(name.length + detail.length + 2);
    char *rest = text_place(bytes, name);
    text_place(rest, detail);
    part.name = (struct text){ bytes, name.length };
    part.detail = (struct text){ rest, detail.length };
    uint64_t state = hash_fnv(HASH_FNV_START + (uint64_t)kind, content_hash_text(&part.hash));
    part.checksum = hash_fnv(state, text_between(bytes, text_end(part.detail)));
    return part;
}

struct part part_new(enum part_kind kind, struct text name, struct text detail, struct text content)
{
    if (!content.data)
        return part_new_stored(kind, name, detail, NULL);
    struct content_hash hash = hash_content(content);
    struct part part = part_new_stored(kind, name, detail, &hash);
    part.content = content;
    return part;
}

void part_clear(struct part *part)
{
    free((char *)part->name.data);
    shared_unref(part->holder);
}

void parts_clear(part_list *parts)
{
    list_each (part, parts)
        part_clear(part);
    list_clear(parts);
}

int part_compare(const struct part *a, const struct part *b)
{
    return a->kind != b->kind ? COMPARE(a->kind, b->kind) : text_compare(a->name, b->name);
}

static int compare_wholly(const struct part *a, const struct part *b)
{
    int order = COMPARE(a->checksum, b->checksum);
    order = order ? order : part_compare(a, b);
    order = order ? order : text_compare(a->detail, b->detail);
    return order ? order : memcmp(a->hash.bytes, b->hash.bytes, sizeof a->hash.bytes);
}

bool parts_equal(const struct part *a, const struct part *b)
{
    return !compare_wholly(a, b);
}

uint64_t parts_checksum(const part_list *parts)
{
    uint64_t sum = 0;
    list_each (part, parts)
        sum += part->checksum;
    return sum;
}

const struct part *parts_find(const part_list *parts, enum part_kind kind)
{
    list_each (part, parts)
        if (part->kind == kind)
            return part;
    return NULL;
}

static int compare_listed(const void *a, const void *b)
{
    return part_compare(a, b);
}

static void drop_cleared_and_sort(part_list *parts)
{
    size_t kept = 0;
    list_each (part, parts)
        if (part->kind)
            parts->items[kept++] = *part;
    parts->count = kept;
    list_sort(parts, compare_listed);
}

/* At a start nearly all are equal, and a flat hash table finds that sooner than sorting would. */
static void clear_equal(struct delta *delta)
{
    size_t slot_count = 2 * delta->gone.count;
    struct part **slots = xcalloc(slot_count, sizeof(struct part *));
    list_each (part, &delta->gone) {
        size_t at = hash_text(part->name, 0) % slot_count;
        while (slots[at])
            at = (at + 1) % slot_count;
        slots[at] = part;
    }
    list_each (part, &delta->added) {
        size_t at = hash_text(part->name, 0) % slot_count;
        while (slots[at] && !(slots[at]->kind && parts_equal(slots[at], part)))
            at = (at + 1) % slot_count;
        if (!slots[at])
            continue;
        part_clear(slots[at]);
        part_clear(part);
        *slots[at] = *part = (struct part){ 0 };
    }
    free(slots);
}

void delta_reduce(struct delta *delta)
{
    if (delta->gone.count && delta->added.count)
        clear_equal(delta);
    drop_cleared_and_sort(&delta->gone);
    drop_cleared_and_sort(&delta->added);
}

void delta_clear(struct delta *delta)
{
    parts_clear(&delta->gone);
    parts_clear(&delta->added);
}
