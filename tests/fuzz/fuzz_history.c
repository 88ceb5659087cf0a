/* A generation as a damaged history, or a stranger's, would give it back. The first line is `mods`
 * for those patch rules. Edits follow, as in fuzz_packs.c, and the last commit is taken apart. A
 * line that starts with "!" then damages one part, by these bytes:
 *
 *     which part, what to do, where, how many bytes to drop, the bytes to put there...
 *
 * With no such line, the generation must come back as it was. */
#include "codecs/json/write.h"
#include "store/history/contents.h"
#include "store/history/describe.h"
#include "store/history/restore.h"
#include "store/questions/questions.h"
#include "tests/fuzz/targets.h"
#include "tests/support/site.h"

enum damage {
    DAMAGE_NAME,
    DAMAGE_DETAIL,
    DAMAGE_CONTENT,
    DAMAGE_KIND,
    DAMAGE_DROP_CONTENT,
    DAMAGE_DROP,
    DAMAGE_COPY,
    DAMAGE_COUNT,
};

struct stored {
    part_list parts;
    LIST(const struct blob *) contents; /* Those that were damaged. */
};

static struct text splice(struct stored *stored, struct text text, size_t at, size_t dropped,
                          struct text put)
{
    struct buffer bytes = { 0 };
    at %= text.length + 1;
    buffer_add(&bytes, (struct text){ text.data, at });
    buffer_add(&bytes, put);
    if (at + dropped < text.length)
        buffer_add(&bytes, text_from(text, at + dropped));
    const struct blob *blob = blob_new(buffer_text(&bytes));
    list_add(&stored->contents, blob);
    buffer_clear(&bytes);
    return blob_text(blob);
}

static void damage(struct stored *stored, struct text line)
{
    const uint8_t *bytes = (const uint8_t *)line.data;
    if (line.length < 4 || !stored->parts.count)
        return;
    struct part *part = &stored->parts.items[bytes[0] % stored->parts.count];
    enum damage what = bytes[1] % DAMAGE_COUNT;
    enum part_kind kind =
        what == DAMAGE_KIND ? (enum part_kind)(PART_SETTINGS + bytes[2] % PART_VALUE) : part->kind;
    struct text texts[] = { part->name, part->detail,
                            what == DAMAGE_DROP_CONTENT ? NO_TEXT : part->content };
    if (what <= DAMAGE_CONTENT)
        texts[what] = splice(stored, texts[what], bytes[2], bytes[3] % 16, text_from(line, 4));
    struct part damaged = part_new(kind, texts[0], texts[1], texts[2]);
    damaged.holder = shared_ref(part->holder);
    if (what == DAMAGE_COPY) {
        list_add(&stored->parts, damaged);
        return;
    }
    part_clear(part);
    *part = damaged;
    if (what == DAMAGE_DROP) {
        part_clear(part);
        *part = stored->parts.items[--stored->parts.count];
    }
}

static bool read_content(void *context, const struct part *part, struct buffer *out,
                         struct error *error)
{
    list_each (other, (const part_list *)context)
        if (other->has_content && text_equal(part_hash(other), part_hash(part))) {
            buffer_add(out, other->content);
            return true;
        }
    return error_set_kind(error, ERROR_INVALID, "a content is missing");
}

static void require_same_values(const struct registry *before, const struct registry *after)
{
    entry_list entries = { 0 };
    registry_list(before, &entries);
    REQUIRE(after->served_count == before->served_count);
    REQUIRE(after->stale_count == before->stale_count);
    list_each (entry, &entries) {
        const struct entry *restored = registry_find(after, (*entry)->id);
        REQUIRE(restored && text_equal(restored->value, (*entry)->value));
    }
    list_clear(&entries);
}

/* What a daemon does next: it serves and records the generation, and then goes on to the files. */
static void carry_on(const struct registry *files, struct registry *restored)
{
    struct delta delta = { 0 };
    struct edits edits = { 0 };
    struct edits recalled = { 0 };
    struct buffer json = { 0 };
    fuzz_ask(restored);
    describe_change(&delta, files, restored);
    delta_reduce(&delta);
    registry_list_edits(files, &edits);
    registry_list_edits(restored, &recalled);
    edits_append_reverse(&edits, &recalled);
    edits_compact(&edits);
    edits.packs = shared_ref(files->packs);
    struct change_set *both[] = { change_set_between(files, restored),
                                  change_set_build(restored, &edits) };
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        json.length = 0;
        write_diff(&json, both[i]);
        require_canonical(buffer_text(&json));
        shared_unref(both[i]);
    }
    buffer_clear(&json);
    edits_clear(&recalled);
    edits_clear(&edits);
    delta_clear(&delta);
}

void fuzz_history(struct text input)
{
    bool has_mods_rules = text_is(fuzz_take_line(&input), "mods");
    struct site *site = fuzz_site(has_mods_rules ? "patch_rules: mods" : "");
    while (input.length && input.data[0] != '!') {
        struct text line = fuzz_take_line(&input);
        if (line.length)
            fuzz_edit(site, line);
        else
            site_commit(site);
    }
    const struct registry *registry = site_commit(site);
    struct delta delta = { 0 };
    describe_change(&delta, NULL, registry);
    delta_reduce(&delta);
    struct stored stored = { .parts = delta.added };
    bool is_damaged = input.length > 0;
    while (input.length) {
        struct text line = fuzz_take_line(&input);
        damage(&stored, text_from(line, line.length > 0));
    }

    struct error error = { 0 };
    const struct edits none = { 0 };
    struct registry *restored =
        restore_registry(&(struct restoration){ .parts = &stored.parts,
                                                .read_content = read_content,
                                                .context = &stored.parts,
                                                .base = registry,
                                                .present = registry->packs,
                                                .at_hand = &none },
                         &error);
    REQUIRE(restored || (is_damaged && error.kind == ERROR_INVALID));
    if (!is_damaged)
        require_same_values(registry, restored);
    if (restored)
        carry_on(registry, restored);
    shared_unref(restored);
    error_clear(&error);
    parts_clear(&stored.parts);
    parts_clear(&delta.gone);
    shared_list_clear(&stored.contents);
    site_free(site);
}
