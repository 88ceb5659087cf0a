/* What a load is asked to do besides scanning. Each action names the members that it reads:
 *
 *     (struct load_request){ LOAD_PUT_ASSET, .pack = TEXT("mine"), .address = TEXT("Block:Ice"),
 *                            .json = TEXT("{}") }
 */
#pragma once

#include "codecs/base/list.h"
#include "codecs/base/text.h"

enum load_action {
    LOAD_RESCAN,
    LOAD_PUT_ASSET,        /* pack, address, json, expected_version, is_forced, writes_yaml */
    LOAD_DELETE_ASSET,     /* pack, address, expected_version, is_forced */
    LOAD_FILL_PACK,        /* pack, assets */
    LOAD_SET_FIELD,        /* address, path (in the value), json (canonical) */
    LOAD_REVERT_ASSET,     /* address */
    LOAD_SAVE_ASSET,       /* pack, address */
    LOAD_ADD_PACK,         /* path, persists */
    LOAD_CREATE_PACK,      /* pack */
    LOAD_REMOVE_PACK,      /* pack, persists */
    LOAD_FORGET_PACK,      /* pack (its name, file name or path) */
    LOAD_REGISTER_STORE,   /* store, settings */
    LOAD_UNREGISTER_STORE, /* store */
    LOAD_COMMIT,           /* expected_version (the id of what is held) */
    LOAD_ROLLBACK,         /* generation (its number or name) */
    LOAD_RESUME,
    LOAD_SAVE_FILE, /* pack, address, which, json (none to delete), expected_version, is_forced */
    LOAD_RENAME,    /* address, new_key, expected_version (the id of the plan) */
    /* The rest are only for dry runs. */
    LOAD_OPEN_FILE,    /* pack, address, which */
    LOAD_TRY_FILE,     /* pack, address, which, json (none to delete) */
    LOAD_COMPLETE,     /* pack, address, which, json, caret */
    LOAD_PLAN_RENAME,  /* address, new_key */
    LOAD_WITH_PACK,    /* path, may_name_any_path */
    LOAD_WITHOUT_PACK, /* pack (its name, file name or path) */
    LOAD_ACTION_COUNT
};

struct asset_text {
    struct text address;
    struct text json;
};

struct load_request {
    enum load_action action;
    const char *command; /* That asks, for the history. It is never freed. */
    struct text pack;
    struct text address;
    struct text path;
    struct text json;
    struct text store;
    struct text settings;
    struct text generation;
    struct text which; /* Of the pack's files for the address: ASSET, PATCH, or a patch's name. */
    struct text new_key;
    struct text expected_version;
    struct text token_name; /* Of the confined token that asks, or none. */
    LIST(struct asset_text) assets;
    size_t caret; /* An offset in `json`. */
    bool is_forced;
    bool writes_yaml;
    bool persists;
    bool may_name_any_path; /* And not only one inside the mods or pack_folders. */
    bool is_dry_run;        /* Nothing is written, and the outcome is never committed. */
    bool trusts_last_scan;  /* A dry run looks at every file, unless it has to be quick. */
};

/* A copy with its own bytes, in one block of `*size` for the caller to free. */
struct load_request *load_request_copy(const struct load_request *request, size_t *size);
