#include "server/lsp/projects.h"

#include "packs/disk/files.h"
#include "server/lsp/diagnostics.h"

enum {
    LAYOUT_POLL_MS = 1000 /* Only where file events fail. */
};

static void plan_again(void *context)
{
    struct lsp_session *session = context;
    session->must_plan = true;
    lsp_session_work(session);
}

void projects_init(struct lsp_session *session)
{
    trigger_init(&session->layout, &session->loop, plan_again, session);
    session->must_plan = true;
}

static void close_all(struct lsp_session *session, project_list *projects)
{
    list_each (project, projects) {
        diagnostics_withdraw(session, *project);
        project_close(*project);
        list_add(&session->closed, *project);
    }
    list_clear(projects);
}

void projects_close(struct lsp_session *session)
{
    close_all(session, &session->projects);
    trigger_close(&session->layout);
    table_clear(&session->told);
}

/* Takes over the plan. A former project with the same one goes on. */
static void add_project(struct lsp_session *session, project_list *former, struct lsp_plan *plan)
{
    struct project *project = NULL;
    list_each (other, former)
        project = lsp_plans_equal(&(*other)->plan, plan) ? *other : project;
    list_remove(former, project);
    if (project)
        lsp_plan_clear(plan);
    else
        project = project_new(plan, &session->documents.buffers, &session->loop, lsp_session_work,
                              session);
    list_add(&session->projects, project);
}

static void drop_loaded(const struct lsp_session *session, string_list *paths)
{
    for (size_t i = paths->count; i--;)
        list_each (project, &session->projects)
            if (config_loads((*project)->generation.config, paths->items[i])) {
                char *path = xstrdup(paths->items[i]);
                string_list_remove(paths, path);
                free(path);
                break;
            }
}

/* Messages quote paths, so they read as those of `check` only from the same folder. */
static void enter_workspace(struct lsp_session *session)
{
    const char *first = session->uris.folders.count ? session->uris.folders.items->path : NULL;
    if (first && !paths_are_one_file(first, ".") && uv_chdir(first) == 0)
        close_all(session, &session->projects);
}

static void plan_projects(struct lsp_session *session)
{
    struct watcher *watcher = session->layout.watcher;
    enter_workspace(session);
    const char *start =
        paths_are_one_file(session->start_folder, ".") ? NULL : session->start_folder;
    project_list former = session->projects;
    session->projects = (project_list){ 0 };
    struct lsp_plan rest;
    lsp_plan_init(&rest, &session->settings, session->command_line, start);
    list_each (each, &session->uris.folders) {
        const char *folder = paths_are_one_file(each->path, ".") ? "." : each->path;
        char *file = path_resolve(folder, TEXT(DEFAULT_CONFIG_FILE));
        watcher_follow_path(watcher, file);
        if (rest.file || path_kind(file, LINKS_FOLLOWED) == PATH_MISSING) {
            look_around(&rest.found, folder, watcher);
            free(file);
            continue;
        }
        struct lsp_plan plan;
        lsp_plan_init(&plan, &session->settings, session->command_line, start);
        plan.file = file;
        plan.file_was_found = true;
        look_around(&plan.found, folder, watcher);
        add_project(session, &former, &plan);
    }
    drop_loaded(session, &rest.found.packs);
    drop_loaded(session, &rest.found.mods);
    drop_loaded(session, &rest.found.mods_folders);
    if (!session->projects.count || rest.found.packs.count || rest.found.mods.count ||
        rest.found.mods_folders.count)
        add_project(session, &former, &rest);
    else
        lsp_plan_clear(&rest);
    close_all(session, &former);
}

static void follow_layout(struct lsp_session *session)
{
    struct trigger *layout = &session->layout;
    struct scan_scope scope = { 0 };
    trigger_configure(layout, &(struct config){ .poll_ms = LAYOUT_POLL_MS });
    trigger_begin_scan(layout, &scope);
    plan_projects(session);
    watcher_drop_unfollowed(layout->watcher);
    trigger_end_scan(layout, &scope, &(struct scan_outcome){ .was_committed = true });
    table_clear(&scope.hints);
    session->must_plan = false;
}

static void tell(struct lsp_session *session, struct table *holding, enum lsp_gravity gravity,
                 const char *message)
{
    if (!table_find(&session->told, text_of(message)) && !table_find(holding, text_of(message)))
        channel_show(session->channel, gravity, message);
    table_add_name(holding, text_of(message));
}

static void tell_of_project(struct lsp_session *session, const struct project *project,
                            struct table *holding)
{
    const struct registry *registry = project->generation.registry;
    const struct inventory *inventory = project->generation.inventory;
    if (project->complaint)
        tell(session, holding, LSP_ERROR, project->complaint);
    if (!project->is_configured || !inventory)
        return;
    /* The others have their place in the configuration file. */
    list_each (problem, &registry->pack_problems)
        if (!(*problem)->file && !project->plan.file)
            tell(session, holding, LSP_WARNING, (*problem)->message);
    bool has_game = project->plan.settings.values[LSP_GAME].count &&
                    !(project->unused_settings >> LSP_GAME & 1);
    if (inventory->packs.count == (size_t)has_game) {
        tell(session, holding, LSP_WARNING,
             "No packs were found, so nothing is checked. Open a folder that has an assetd.yaml, "
             "a mod's manifest.json (also under src/main/resources), or mods.");
    } else if (registry->rules->partial && !registry_knows_the_game(registry) &&
               !session->has_told_of_partial) {
        session->has_told_of_partial = true;
        char *notice =
            xformat("The base game is not known, so a missing parent, reference or file is "
                    "reported only if it looks like a typo of one of your own. To check them all, "
                    "set `game` to Assets.zip, or `outline` to an outline of it.%s",
                    registry->rules->game_checks && !registry->rules->game_schemas
                        ? " To check members and values, set `schemas`."
                        : "");
        channel_show(session->channel, LSP_INFO, notice);
        free(notice);
    }
}

void projects_catch_up(struct lsp_session *session)
{
    bool has_news = session->must_plan || trigger_has_events(&session->layout);
    if (has_news)
        follow_layout(session);
    list_each (project, &session->projects)
        has_news = project_catch_up(*project, channel_lost_flag(session->channel)) || has_news;
    if (!has_news)
        return;
    struct table holding = { 0 };
    list_each (project, &session->projects)
        tell_of_project(session, *project, &holding);
    table_clear(&session->told);
    session->told = holding;
}

struct project *projects_find(const struct lsp_session *session, const char *path, char **file)
{
    list_each (project, &session->projects)
        if ((*file = project_file_at(*project, path)))
            return *project;
    char *here = path_absolute(".");
    *file = xstrdup(path_below(text_of(here), path) ? path_below(text_of(here), path) : path);
    free(here);
    return session->projects.items[0];
}
