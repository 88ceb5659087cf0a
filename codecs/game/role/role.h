/* An NPC role, as far as other files matter to it: what it offers, and what it names. Its texts are
 * parts of its JSON, and so also say where they stand. */
#pragma once

#include "codecs/game/reader.h"
#include "codecs/game/role/expression.h"
#include "codecs/game/role/members.h"

enum role_kind {
    ROLE_INVALID, /* It is broken, or its Type is none of these. */
    ROLE_GENERIC,
    ROLE_ABSTRACT,
    ROLE_VARIANT,
    ROLE_COMPONENT,
};

/* A constant, or a Compute. */
struct role_value {
    struct text json;
    enum role_type type;
    size_t first_string; /* In the role's list. */
    size_t string_count;
};

/* A member of Modify. */
struct role_change {
    struct text name;
    struct text interface; /* If it is only for a target with this one. */
    struct role_value value;
};

struct role_reference {
    struct role_value key;
    bool is_variant;        /* It is the file's own, and not a part's. */
    struct text class_name; /* That its place wants, if we know. */
    struct text interfaces; /* An array, if the key is computed. */
    bool is_nullable;
    struct text exported_states;
    LIST(struct role_change) changes;
};

/* What becomes of a value. It has a member, or a reference, or that and one of its changes. */
struct role_use {
    struct role_value value;
    const struct role_member *member;
    bool is_guess;
    const struct role_reference *reference;
    const struct role_change *change;
};

struct role_parameter {
    struct item item; /* By name. */
    const char *at;
    struct role_value value;
    bool is_private;
    LIST(size_t) uses; /* Of its strings, by number. */
};

struct role {
    struct shared shared;
    const struct blob *json;
    enum role_kind kind;
    bool is_test; /* The game skips it in a mod. */
    struct text class_name;
    struct text interface;
    size_t imported_states;
    struct table by_name;
    LIST(struct role_parameter *) parameters; /* In order. The table owns them. */
    LIST(struct role_reference *) references;
    LIST(struct role_use) uses;
    /* Assets written in place, with the member that says their store. */
    LIST(struct role_use) inline_assets;
    role_string_list strings;
    string_list expressions; /* Those that had escapes. */
};

/* Reports to the reader what is wrong whatever other files say. The JSON is an object. */
struct role *role_read(struct reader *reader, const struct blob *blob);

/* Of a file that is no JSON: an invalid role with the names that it seems to use, whose strings
 * have no places. */
struct role *role_salvage(struct text bytes);

/* The nearest parameter's name, or NULL. */
const char *role_nearest_parameter(const struct role *role, struct text name);

static inline bool role_is_spawnable(const struct role *role)
{
    return role->kind == ROLE_GENERIC || role->kind == ROLE_VARIANT;
}

#define role_each_string(string, role, value)                                                    \
    for (const struct role_string *string =                                                      \
             (value).string_count ? &(role)->strings.items[(value).first_string] : NULL;         \
         string && string < &(role)->strings.items[(value).first_string + (value).string_count]; \
         string++)
