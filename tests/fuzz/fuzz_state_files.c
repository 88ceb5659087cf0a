/* The small records of a state folder: a generation's settings, history-mark and packs.json. Each
 * reader gets the whole input. */
#include "config/recall.h"
#include "server/load/lasting_file.h"
#include "server/state/mark.h"
#include "store/history/history.h"
#include "tests/fuzz/targets.h"

static void read_settings(struct text input)
{
    /* These would read the files that they name. A store's own schema comes from the record. */
    if (text_contains(input, TEXT("schemas")) || text_contains(input, TEXT("outline")))
        return;
    struct error error = { 0 };
    struct buffer record = { 0 };
    const struct config_request command_line = { 0 };
    static const struct config *present;
    if (!present)
        present = config_parse(&command_line, TEXT("stores: {Block: {path: B}}"), &error);
    REQUIRE(present);
    struct config *config = config_recall_rules(input, present, &command_line, true, &error);
    if (config && config_follow(config, present, &error))
        config_describe_rules(&record, config);
    REQUIRE(record.length || error.message);
    shared_unref(config);
    buffer_clear(&record);
    error_clear(&error);
}

static void read_pack_changes(struct text input)
{
    struct error error = { 0 };
    lasting_change_list changes = { 0 };
    bool ok = lasting_file_parse(input, &changes, &error);
    REQUIRE(ok == !error.message);
    list_each (change, &changes) {
        /* No entry may lead out of its folder. */
        char *inner = ok ? xformat("/%s/", change->inner) : NULL;
        REQUIRE(!inner || (!strstr(inner, "/../") && !strstr(inner, "//")));
        free(inner);
        lasting_change_clear(change);
    }
    list_clear(&changes);
    error_clear(&error);
}

void fuzz_state_files(struct text input)
{
    struct mark mark;
    if (mark_parse(input, &mark))
        REQUIRE(mark.reached < MAX_GENERATION && mark.ceiling < MAX_GENERATION &&
                mark.rolled_back_to < MAX_GENERATION);
    read_pack_changes(input);
    read_settings(input);
}
