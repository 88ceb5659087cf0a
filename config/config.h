/* The configuration, checked: defaults, then a profile, then assetd.yaml, then the command line. */
#pragma once

#include "codecs/base/record.h"
#include "codecs/media/import/settings.h"
#include "codecs/model/pack_settings.h"
#include "codecs/model/ruleset.h"
#include "config/endpoint.h"
#include "config/permissions.h"
#include "config/publish_setting.h"
#include "packs/disk/paths.h"
#include "packs/disk/status.h"

#define DEFAULT_CONFIG_FILE "assetd.yaml"

#define SETTLE_AUTO 0

enum watch_mode {
    WATCH_AUTO,
    WATCH_POLL,
    WATCH_OFF,
    WATCH_LIBUV,
};

enum commit_mode {
    COMMIT_AUTO,
    COMMIT_CLEAN,
    COMMIT_MANUAL,
};

extern const char *const commit_mode_names[];

enum log_format {
    LOG_TEXT,
    LOG_JSON,
};

struct client_limits {
    size_t request_bytes;
    size_t client_queue_bytes;
    size_t total_queue_bytes;
    size_t clients;
    size_t event_bytes;
    size_t tracked_keys;
    size_t world_bytes;
    size_t http_idle_ms;
};

/* A store that a plugin has registered. */
struct added_store {
    char *name;
    char *definition; /* Its settings, as YAML or JSON. */
};

typedef LIST(struct added_store) added_store_list;

struct schema_file {
    char *path;
    const struct blob *bytes;
};

struct config {
    struct shared shared;
    char *file;   /* NULL without one. */
    char *folder; /* The file's, which its paths are relative to. */
    const struct blob *yaml;
    bool is_empty;         /* There is a file, but it has no settings. */
    bool is_untrusted;     /* It may have come with a mod, and config/trust.h bounds its reach. */
    bool reads_for_client; /* From the first store on that a plugin has registered. */
    bool listen_is_from_file;
    struct {
        bool state;
        bool listen;
        bool token_file;
    } overridden; /* By the command line. */
    struct ruleset *rules;
    struct buffer rule_settings; /* All that went into the rules, to tell whether they changed. */
    struct pack_settings packs;
    string_list outlines;
    LIST(struct stamp) outline_stamps;
    uint64_t outline_digest;
    struct {
        char *given;
        char *folder; /* Where its files are, once they have been read. */
        struct stamp stamp;
        uint64_t digest;
    } schemas; /* The game's. */
    problem_list warnings;
    char *state;
    char *ledger_id;
    size_t ledger_backups;
    endpoint_list listen;
    size_t socket_mode;
    string_list http_hosts;
    char *token_file;
    struct table permissions; /* Of the confined tokens. */
    bool require_token;
    bool answer_as_redis;
    struct publish_target publish;
    enum log_format log_format;
    enum watch_mode watch;
    size_t settle_ms; /* Or SETTLE_AUTO. */
    size_t poll_ms;
    size_t generate_timeout_ms;
    size_t event_history;
    enum commit_mode commit;
    size_t history_days;
    size_t history_bytes;
    struct client_limits limits;
    struct media_settings media;
    LIST(struct schema_file) schema_files;
    struct buffer added_stores; /* A record of the name and the definition of each. */
    /* Only while it is read. */
    struct schema_cache *schema_cache;
    struct record *recalled_schemas;
};

/* What the command line says. Its packs and mods go above the file's. */
struct config_request {
    const char *file;   /* NULL for assetd.yaml, if there is one. */
    bool was_found;     /* The file was not named, so it may be a stranger's. */
    bool was_untrusted; /* An earlier version of it was, and no edit ends that. */
    string_list packs;
    string_list mods;
    string_list outlines;
    const char *schemas;
    const struct config
        *previous; /* May be NULL. Its schemas are used again, if they are unchanged. */
    string_list ignored;
    string_list listen;
    const char *state;
    const char *token_file;
    bool logs_json;
    bool partial;
    bool has_only_these_packs;       /* The file's packs and mods are left out. */
    bool skips_outlines;             /* For a subcommand that judges no pack. */
    bool skips_schemas;              /* For one that loads none. */
    bool keeps_descriptions;         /* Of the game's schemas, for an editor. */
    const added_store_list *stores;  /* May be NULL. The file wins where it has one too. */
    struct record *recalled_schemas; /* May be NULL. Their texts in turn, in place of the files. */
    bool needs_packs; /* Then having none, or naming one that does not exist, is an error. */
};

struct config *config_load(const struct config_request *request, struct error *error);
/* The same with the file's content given. */
struct config *config_parse(const struct config_request *request, struct text yaml,
                            struct error *error);

bool config_has_rules_of(const struct config *config, const struct config *other);
/* Makes a new configuration fit to replace `previous`: it shares that one's rules if they are the
 * same, and otherwise its stores keep their numbers. */
bool config_follow(struct config *config, const struct config *previous, struct error *error);

/* Whether the file of one may have changed since it was read. */
bool config_outlines_may_differ(const struct config *config);
bool config_game_schemas_may_differ(const struct config *config);

/* A configuration or a schema, of at most 4 MiB. Returns 0 or an errno value. */
int config_read_file(const char *path, struct buffer *out);
/* The same for a running daemon, which must not wait: EINVAL for a pipe or a device. */
int config_read_plain_file(const char *path, struct buffer *out);
