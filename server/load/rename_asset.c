/* A rename by a client. Unlike `assetd rename`, it changes only writable packs, and the aliases. */
#include "codecs/base/hash.h"
#include "codecs/json/write.h"
#include "server/load/renaming.h"
#include "server/load/stages.h"
#include "server/report/texts.h"

/* Writes the plan, and returns its id. */
static struct shown_digest write_plan(struct buffer *json, const struct renaming *renaming)
{
    buffer_add_char(json, '{');
    renaming_put_json(json, renaming, true);
    struct shown_digest id = digest_show(hash_lasting(0, buffer_text(json)));
    json_put_string(json, "id", id.digits);
    buffer_add_char(json, '}');
    return id;
}

/* `scanned` has built the files as they are. */
static bool rename_after(struct load *load, const struct load *scanned)
{
    const struct load_request *request = &load->request;
    const struct generation *before = &scanned->next;
    struct error *error = &load->error;
    struct name name;
    /* It would not be read again, and the new key would come without its alias. */
    if (scanned->config_problem)
        return error_set(error, "the configuration has a mistake; mend that first: %s",
                         scanned->config_problem->message);
    if (!rename_read_address(before->config->rules, request->address, &name, error))
        return false;
    struct texts texts;
    texts_init(&texts, before->registry, NULL);
    texts.workspace.cancelled = load->cancelled;
    struct renaming renaming = { .before = before,
                                 .workspace = &texts.workspace,
                                 .plan.keeps_to_writable = true };
    struct buffer plan = { 0 };
    bool ok = renaming_prepare(&renaming, name, request->new_key, error);
    if (ok && request->is_dry_run)
        write_plan(&load->answer, &renaming);
    else if (ok)
        ok = text_is(request->expected_version, write_plan(&plan, &renaming).digits)
                 ? renaming_change_files(&renaming, &load->files, error)
                 : error_set_kind(
                       error, ERROR_CONFLICT,
                       "the rename would now be another than was planned; nothing was changed");
    buffer_clear(&plan);
    renaming_clear(&renaming);
    texts_clear(&texts);
    return ok;
}

bool plan_rename(struct load *load)
{
    load_build(load);
    return rename_after(load, load);
}

/* Before the load reads the configuration, which then has the aliases. */
bool rename_asset(struct load *load)
{
    struct load scanned = { .live = generation_share(&load->live),
                            .request.is_dry_run = true,
                            .command_line = load->command_line,
                            .state = load->state,
                            .cancelled = load->cancelled };
    bool ok = load_run(&scanned) ? rename_after(load, &scanned)
                                 : error_set(&load->error, "%s", scanned.error.message);
    load_clear(&scanned);
    return ok;
}
