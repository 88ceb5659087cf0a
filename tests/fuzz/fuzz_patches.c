/* Edits to packs under `patch_rules: mods`, a line for each: `pack path JSON`. An empty line
 * commits. This reaches Patchly's operators, expressions, imports, batches and variables. */
#include "store/questions/questions.h"
#include "tests/fuzz/targets.h"
#include "tests/support/site.h"

static void edit(struct site *site, struct text line)
{
    char *pack = text_copy(text_cut(&line, ' '));
    struct text written = text_cut(&line, ' ');
    char *path = text_copy(written);
    char *json = line.data ? text_copy(line) : NULL;
    struct text name = written.length ? text_last_step(written) : written;
    if (string_list_has(&site->packs, pack) && name.length && name.data[0] != '.' &&
        text_is_plain(written, 100))
        site_put_file(site, pack, path, json);
    free(pack);
    free(path);
    free(json);
}

static void ask(question *asked, const struct registry *registry, struct text address)
{
    struct buffer json = { 0 };
    struct error error = { 0 };
    if (asked(registry, &address, 1, &json, &error))
        require_canonical(buffer_text(&json));
    buffer_clear(&json);
    error_clear(&error);
}

static void commit(struct site *site)
{
    entry_list entries = { 0 };
    registry_list(site_commit(site), &entries);
    site_assert_equal_to_cold(site);
    list_each (entry, &entries) {
        char *address = entry_address(*entry);
        require_canonical((*entry)->value);
        ask(ask_explain, site->registry, text_of(address));
        ask(ask_layers, site->registry, text_of(address));
        free(address);
    }
    ask(ask_conflicts, site->registry, NO_TEXT);
    list_clear(&entries);
}

void fuzz_patches(struct text input)
{
    struct site *site = site_new("on_error: drop\npatch_rules: mods");
    while (input.length) {
        struct text line = fuzz_take_line(&input);
        if (line.length)
            edit(site, line);
        else
            commit(site);
    }
    commit(site);
    site_free(site);
}
