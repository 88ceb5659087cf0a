/* What a confined token may reach. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/list.h"
#include "codecs/base/table.h"
#include "codecs/model/ruleset.h"

enum category {
    CATEGORY_STORES, /* By folded name. */
    CATEGORY_COMPONENTS,
    CATEGORY_RESOURCES,
    CATEGORY_COUNT,
};

enum right {
    RIGHT_READ,
    RIGHT_WRITE,
};

struct grant {
    string_list patterns[CATEGORY_COUNT];
    bool has_files;
};

struct permissions {
    struct item item; /* By the token's name. */
    char *file;
    struct grant read;
    struct grant write;
};

struct permissions *permissions_new(struct text name);
/* NULL, which allows all, for no name. A token that has been revoked is allowed nothing. */
const struct permissions *permissions_find(const struct table *by_token, struct text name);
bool permissions_allow(const struct permissions *permissions, enum right right,
                       enum category category, struct text name);
/* Whether any name at all is listed. */
bool permissions_allow_any(const struct permissions *permissions, enum right right,
                           enum category category);
/* To read it. */
bool permissions_allow_store(const struct permissions *permissions, const struct store_type *type);
bool permissions_allow_files(const struct permissions *permissions, enum right right);
/* Sets the error unless it is allowed. */
bool permissions_check(const struct permissions *permissions, enum right right,
                       enum category category, struct text name, struct error *error);
