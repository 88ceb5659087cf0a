/* What the C client's mapped reader parses besides the snapshot. The input is a daemon's answer, a
 * name, and an address: it must fold as utf8proc does, and be looked up as `assetd get` does. */
#include "clients/c/answer.h"
#include "clients/c/name.h"
#include "clients/c/reader.h"
#include "codecs/base/fold.h"
#include "codecs/snapshot/address.h"
#include "store/snapshot.h"
#include "tests/fuzz/targets.h"
#include "tests/support/site.h"

#include <utf8proc.h>

static void try_answer(struct text json)
{
    struct follow_answer answer;
    struct run_position position;
    if (!follow_answer_read(&answer, json))
        return;
    REQUIRE(position_read(&position, json) && position_is_of_same_run(&position, &answer.position));
    REQUIRE(answer.bytes >= TRAILER_BYTES && answer.bytes <= SNAPSHOT_MAX_BYTES);
}

static void require_utf8proc_agrees(struct text text, struct text folded)
{
    uint8_t *mapped = NULL;
    utf8proc_ssize_t length =
        utf8proc_map((const uint8_t *)text.data, (utf8proc_ssize_t)text.length, &mapped,
                     UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD);
    REQUIRE(length < 0 || text_equal(folded, (struct text){ (char *)mapped, (size_t)length }));
    free(mapped);
}

/* It is added again and again, each time twice as long, until it has passed every limit. */
static void try_name(struct text input)
{
    struct buffer text = { 0 };
    struct buffer expected = { 0 };
    struct folded_name name;
    name_init(&name);
    for (size_t count = 0; input.length && text.length <= NAME_ROOM; count = 2 * count + 1) {
        for (size_t i = 0; i <= count; i++)
            buffer_add(&text, input);
        fold_append(&expected, buffer_text(&text));
        REQUIRE(name_add_folded(&name, buffer_text(&text)));
        REQUIRE(text_equal(name_text(&name), buffer_text(&expected)));
        if (!count && input.length <= LONGEST_UNICODE_NAME)
            require_utf8proc_agrees(input, name_text(&name));
    }
    name_clear(&name);
    buffer_clear(&expected);
    buffer_clear(&text);
}

static const struct assetd_reader *the_reader(void)
{
    static struct buffer file;
    static struct assetd_reader reader;
    if (file.length)
        return &reader;
    struct site *site = site_new("");
    struct snapshot_content content = { 0 };
    struct snapshot_facts facts;
    site_put(site, "base", "Block:Stone", "{'Tags':{'a:b':[]}}");
    site_put(site, "base", "Block:Straße", "{}");
    const struct registry *registry = site_commit(site);
    registry_describe(registry, registry, &content);
    REQUIRE(snapshot_write(&content, snapshot_sink_into(&file), &facts, &(struct error){ 0 }));
    REQUIRE(!snapshot_open(&reader.view.whole, buffer_text(&file)));
    snapshot_content_clear(&content);
    site_free(site);
    REQUIRE(assetd_reader_has_tag(&reader, "Block", "a:b", "Stone") == ASSETD_FOUND);
    return &reader;
}

static void try_address(const char *address)
{
    const struct assetd_reader *reader = the_reader();
    struct buffer scratch = { 0 };
    struct assetd_asset asset;
    struct snapshot_target target = snapshot_look_up(&reader->view, text_of(address), &scratch);
    enum assetd_outcome outcome = assetd_reader_get(reader, address, &asset);
    REQUIRE(asset.json == target.value.data && asset.index == target.index);
    REQUIRE((outcome == ASSETD_FOUND || outcome == ASSETD_MISSING) ==
            (target.kind == TARGET_VALUE));
    REQUIRE((outcome == ASSETD_UNKNOWN_STORE) == (target.kind == TARGET_NO_STORE));
    buffer_clear(&scratch);
}

void fuzz_mapped(struct text input)
{
    char *address = text_copy(input);
    try_answer(input);
    try_name(input);
    try_address(address);
    free(address);
}
