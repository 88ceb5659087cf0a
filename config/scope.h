/* What a confined token may reach. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/list.h"
#include "codecs/base/table.h"

enum realm {
    REALM_STORES, /* By folded name. */
    REALM_COMPONENTS,
    REALM_RESOURCES,
    REALM_COUNT,
};

enum right {
    RIGHT_READ,
    RIGHT_WRITE,
};

struct grant {
    string_list patterns[REALM_COUNT];
    bool has_files;
};

struct scope {
    struct item item; /* By the token's name. */
    char *file;
    struct grant read;
    struct grant write;
};

struct scope *scope_new(struct text name);
/* NULL, which allows all, for no name. A name that `scopes` lacks has a scope that allows nothing.
 */
const struct scope *scope_find(const struct table *scopes, struct text name);
bool scope_allows(const struct scope *scope, enum right right, enum realm realm, struct text name);
bool scope_allows_files(const struct scope *scope, enum right right);
/* Sets the error, as a reply, unless it is allowed. */
bool scope_check(const struct scope *scope, enum right right, enum realm realm, struct text name,
                 struct error *error);
