#include "config/trust.h"

#include "packs/disk/files.h"

#include <errno.h>

static const char *folder_of(const struct config *config)
{
    return config->folder ? config->folder : ".";
}

static enum path_kind kind_in(const char *folder, const char *name, enum links links)
{
    char *path = path_resolve(folder, text_of(name));
    enum path_kind kind = path_kind(path, links);
    free(path);
    return kind;
}

bool trust_folder_is_a_mod(const struct config *config)
{
    return kind_in(config->folder, "manifest.json", LINKS_NOT_FOLLOWED) != PATH_MISSING ||
           kind_in(config->folder, "Server", LINKS_FOLLOWED) == PATH_FOLDER;
}

struct search {
    const struct config *config;
    bool is_found;
};

static bool look_at_pack(struct yaml_file *file, const yaml_node_t *item, void *context)
{
    struct search *search = context;
    const yaml_node_t *member = yaml_find(file, item, "path");
    struct text written = yaml_text(member ? member : item);
    char *path = path_resolve(search->config->folder, written);
    search->is_found = written.length && paths_are_one_file(path, folder_of(search->config));
    free(path);
    return !search->is_found;
}

bool trust_folder_is_listed(const struct config *config, struct yaml_file *file,
                            const struct config_request *request)
{
    list_each (path, &request->packs)
        if (paths_are_one_file(*path, folder_of(config)))
            return true;
    struct search search = { .config = config };
    const yaml_node_t *packs = yaml_find(file, yaml_file_root(file), "packs");
    if (packs)
        yaml_each_item(file, packs, look_at_pack, &search);
    return search.is_found;
}

void trust_allow_shares(const struct config *config, const struct yaml_file *file)
{
    const yaml_node_t *node = file->document.nodes.start;
    for (; !config->is_untrusted && node < file->document.nodes.top; node++)
        if (node->type == YAML_SCALAR_NODE)
            path_allow_share(yaml_text(node));
}

/* The real path of the last folder on the way that exists. NULL if what follows could lead
 * elsewhere: a "..", or a link that leads nowhere yet. */
static char *last_real_part(const char *path)
{
    char *part = path_resolve(NULL, text_of(path));
    char *real;
    while (!(real = path_real(part))) {
        struct file_status status;
        struct text name = text_last_step(text_of(part));
        if (text_equal(name, TEXT("..")) || text_equal(name, TEXT(".")) ||
            path_status(part, LINKS_NOT_FOLLOWED, &status) != ENOENT)
            break;
        string_replace(&part, path_resolve(NULL, text_between(part, name.data)));
    }
    free(part);
    return real;
}

bool path_stays_inside(const char *folder, const char *path)
{
    char *root = path_absolute(folder);
    char *real = last_real_part(path);
    bool stays = real && (strcmp(real, root) == 0 || path_below(text_of(root), real));
    free(real);
    free(root);
    return stays;
}

bool trust_allows_path(const struct config *config, const char *path)
{
    return !config->is_untrusted || path_stays_inside(folder_of(config), path);
}

/* With the line of the setting, if the file has it. */
static char *place_of(const struct config *config, const char *setting)
{
    struct yaml_file file = { 0 };
    struct error ignored = { 0 };
    const yaml_node_t *node =
        setting && yaml_file_parse(&file, NULL, blob_text(config->yaml), &ignored)
            ? yaml_find(&file, yaml_file_root(&file), setting)
            : NULL;
    struct position at = node ? yaml_position(node->start_mark) : (struct position){ 0 };
    yaml_file_clear(&file);
    error_clear(&ignored);
    return at.line ? xformat("%s:%u:%u", config->file, at.line, at.column) : xstrdup(config->file);
}

/* Takes over `deed`. */
static bool refuse(const struct config *config, const char *setting, char *deed,
                   struct error *error)
{
    char *place = place_of(config, setting);
    if (config->file)
        error_set(error,
                  "%s: %s %s. The file lies in a pack, so it may have come with a download; if you "
                  "trust it, name it with `-c %s`",
                  place, setting ? setting : "this", deed, config->file);
    else
        error_set(error,
                  "%s %s. This folder is a pack, so the link may have come with a download; "
                  "remove it, or name the folder that you mean with %s",
                  setting ? setting : "this", deed, setting ? "--state" : "an argument");
    free(place);
    free(deed);
    return false;
}

bool trust_check_path(const struct config *config, const char *setting, const char *deed,
                      const char *path, struct error *error)
{
    return trust_allows_path(config, path) ||
           refuse(config, setting,
                  xformat("%s %s, which leads out of the pack's folder", deed, path), error);
}

bool trust_check_state(const struct config *config, struct error *error)
{
    return config->overridden.state ||
           trust_check_path(config, "state", "would use", config->state, error);
}

bool trust_check_writable_packs(const struct config *config, struct error *error)
{
    list_each (listed, &config->packs.listed)
        if (listed->is_writable &&
            !trust_check_path(config, "packs", "would let clients write to", listed->path, error))
            return false;
    return true;
}

bool trust_check_token_file(const struct config *config, struct error *error)
{
    return !config->token_file || config->overridden.token_file ||
           trust_check_path(config, "token_file", "would read", config->token_file, error);
}

bool trust_check_passwords(const struct config *config, struct error *error)
{
    table_each (const struct permissions, permissions, &config->permissions)
        if (!trust_check_path(config, "tokens", "would read", permissions->file, error))
            return false;
    return trust_check_token_file(config, error) &&
           (!config->publish.password_file ||
            trust_check_path(config, "publish_password_file", "would read",
                             config->publish.password_file, error));
}

static bool check_listener(const struct config *config, const struct endpoint *endpoint,
                           struct error *error)
{
    if (endpoint->kind == ENDPOINT_UNIX)
        return trust_check_path(config, "listen", "would use the socket", endpoint->place, error);
    return endpoint_is_local(endpoint) ||
           refuse(config, "listen", xformat("would use %s, beyond this host", endpoint->place),
                  error);
}

bool trust_check_serving(const struct config *config, struct error *error)
{
    if (!config->is_untrusted)
        return true;
    if (config->publish.host)
        return refuse(config, "publish", xformat("would connect to %s", config->publish.host),
                      error);
    /* Whoever owns such a name can point it at this host, and so come in through a browser. */
    if (config->http_hosts.count)
        return refuse(config, "http_hosts",
                      xformat("would let in the web pages of %s", config->http_hosts.items[0]),
                      error);
    list_each (endpoint, &config->listen)
        if (config->listen_is_from_file && !check_listener(config, endpoint, error))
            return false;
    return trust_check_state(config, error) && trust_check_writable_packs(config, error) &&
           trust_check_passwords(config, error);
}

bool trust_check_connection(const struct config *config, const struct endpoint *endpoint,
                            bool state_is_in_use, struct error *error)
{
    if (!config->is_untrusted || config->overridden.listen)
        return true;
    if (!config->listen_is_from_file)
        return trust_check_state(config, error);
    if (!check_listener(config, endpoint, error))
        return false;
    return endpoint->kind == ENDPOINT_UNIX ||
           (state_is_in_use ? trust_check_state(config, error)
                            : refuse(config, "listen",
                                     xformat("would connect to port %d, though no daemon runs on "
                                             "this folder",
                                             endpoint->port),
                                     error));
}
