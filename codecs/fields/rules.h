/* What a store's `fields` say, as a tree with one node for each step of a field path.
 *
 *     Drops[].Item: {ref: Item}      root -> member Drops -> elements -> member Item
 *     <Chain>.Next[]: {...}          root -> types Chain -> member Next -> elements
 */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/list.h"
#include "codecs/base/table.h"
#include "codecs/base/text.h"

struct store_type;

enum field_role {
    ROLE_NONE,
    ROLE_REF,
    ROLE_CONTAINS,
    ROLE_FILE,
};

enum contain_mode {
    MODE_GENERATE_ID,
    MODE_INHERIT_ID,
    MODE_INHERIT_ID_AND_PARENT,
    MODE_INJECT_PARENT,
};

enum missing_policy {
    MISSING_UNSET,
    MISSING_FAIL,
    MISSING_ERROR,
    MISSING_WARN,
};

enum merge_mode {
    MERGE_UNSET,
    MERGE_DEEP,
    MERGE_REPLACE,
    MERGE_BY_KEY,
};

enum inherit_mode {
    INHERIT_UNSET,
    INHERIT_YES,
    INHERIT_NO,
};

/* An object that stays in its field and also becomes an asset of another store. */
struct generate_rule {
    const struct store_type *target;
    /* Templates, with `${key}` and `${Member}`. The last two are JSON objects, or NULL. */
    char *key;
    char *set;
    char *defaults;
};

struct field_rule {
    enum field_role role;
    const struct store_type *target;
    enum contain_mode mode;
    enum missing_policy missing;
    char *up_to;       /* A reference ends before this text. */
    bool is_of_scene;  /* A reference is a scene_path, and a file may name a sub-asset. */
    string_list under; /* Folders that a file belongs in. */
    char *extension;
    enum merge_mode merge;
    enum inherit_mode inherit;
    struct generate_rule generator;
};

typedef LIST(struct field_node *) field_node_list;

struct field_node {
    char *name; /* Of a member, escaped as in JSON. */
    size_t name_length;
    string_list types; /* Of a condition, likewise. */
    field_node_list members;
    struct table members_by_name;
    field_node_list conditions;
    struct field_node *elements;
    struct field_node *values;
    struct field_node *keys;
    const struct field_node *same_as; /* Whose rules apply here too, for recursive shapes. */
    /* Of two rules for one value, the one with more conditions wins, then the one with more named
     * members. */
    unsigned condition_count;
    unsigned member_count;
    struct field_rule rule;
    _Atomic uint8_t prospect; /* What codecs/asset/split.c has learned of it. 0 at first. */
};

/* The node for `path`, made if need be. NULL for a malformed path. */
struct field_node *field_node_reach(struct field_node *root, struct text path, struct error *error);
struct field_node *field_node_member(struct field_node *parent, struct text name);
/* NULL if no rule names it. The name is escaped. */
struct field_node *field_node_find_member(const struct field_node *parent, struct text name);
void field_node_clear(struct field_node *node);

enum missing_policy field_rule_missing(const struct field_rule *rule);
