#include "tests/packs/game.h"

#include "packs/common.h"

int game_start(void **state)
{
    struct game *game = *state = xcalloc(1, sizeof *game);
    if (scratch_enter(&game->scratch) != 0)
        return -1;
    put_folder("base");
    put_folder("mods");
    game_configure(game, "packs: [base]\nmods: [mods]");
    return 0;
}

int game_end(void **state)
{
    struct game *game = *state;
    edits_clear(&game->edits);
    shared_unref(game->inventory);
    table_clear(&game->hints);
    buffers_clear(&game->buffers);
    string_list_clear(&game->overrides.added);
    string_list_clear(&game->overrides.removed);
    shared_unref(game->config);
    int result = scratch_leave(&game->scratch);
    free(game);
    return result;
}

void game_configure(struct game *game, const char *yaml)
{
    struct error error = { 0 };
    char *whole = xformat("stores: {Block: {path: Blocks}, Item: {path: Items}}\n"
                          "removal_grace_ms: 0\n%s",
                          yaml);
    struct config *config = config_parse(&(struct config_request){ 0 }, text_of(whole), &error);
    if (!config || (game->config && !config_follow(config, game->config, &error)))
        fail_msg("%s", error.message);
    shared_unref(game->config);
    game->config = config;
    free(whole);
}

static void scan(struct game *game, const struct table *hints)
{
    edits_clear(&game->edits);
    game->edits = (struct edits){ 0 };
    game->files_read = 0;
    struct scan_request request = { .rules = game->config->rules,
                                    .settings = &game->config->packs,
                                    .overrides = &game->overrides,
                                    .previous = game->inventory,
                                    .hints = hints,
                                    .buffers = game->buffers.by_path.count ? &game->buffers : NULL,
                                    .watcher = game->watcher,
                                    .files_read = &game->files_read };
    struct inventory *next = scan_packs(&request, &game->edits);
    shared_unref(game->inventory);
    game->inventory = next;
}

void game_scan(struct game *game)
{
    scan(game, NULL);
}

void game_scan_hinted(struct game *game)
{
    scan(game, &game->hints);
    table_clear(&game->hints);
}

void put_mod(const char *name, const char *members)
{
    char *path = xformat("mods/%s/manifest.json", name);
    char *manifest = xformat("{\"Name\": \"%s\"%s%s}", name, *members ? ", " : "", members);
    put_file(path, manifest);
    free(manifest);
    free(path);
}

void assert_packs(const struct game *game, const char *expected)
{
    string_list names = { 0 };
    list_each (pack, &game->edits.packs->packs)
        list_add(&names, text_copy((*pack)->item.name));
    assert_taken(join_strings(&names), expected);
}

static void add_paths(string_list *lines, char sign, const string_list *paths)
{
    list_each (path, paths)
        list_add(lines, xformat("%c%s", sign, *path));
}

void assert_edits(const struct game *game, const char *expected)
{
    string_list lines = { 0 };
    list_each (source, &game->edits.added) {
        const struct problem *failure = source_failure(*source);
        list_add(&lines, xformat("+%s %s", (*source)->file,
                                 failure ? problem_kinds[failure->code].name
                                         : source_document(*source).json->data));
    }
    list_each (source, &game->edits.retired)
        list_add(&lines, xformat("-%s", (*source)->file));
    add_paths(&lines, '+', &game->edits.files_added);
    add_paths(&lines, '-', &game->edits.files_removed);
    add_paths(&lines, '~', &game->edits.files_changed);
    string_list_sort(&lines);
    assert_taken(join_strings(&lines), expected);
}

void assert_scan_problems(const struct game *game, const char *expected)
{
    string_list lines = { 0 };
    list_each (problem, &game->edits.problems)
        list_add(&lines, xformat("%s %s %s", severity_name((*problem)->severity),
                                 problem_kinds[(*problem)->code].name,
                                 (*problem)->file ? (*problem)->file : "-"));
    assert_taken(join_strings(&lines), expected);
}

void assert_common_file(const struct game *game, const char *path, const char *expected)
{
    struct common_reader reader;
    struct buffer bytes = { 0 };
    struct common_read read = { .inventory = game->inventory,
                                .packs = game->edits.packs,
                                .path = text_of(path),
                                .max_bytes = 1024 };
    common_reader_init(&reader);
    assert_int_equal(common_read(&reader, &read, &bytes, &(struct error){ 0 }), 0);
    assert_buffer(&bytes, expected);
    common_reader_rest(&reader);
}
