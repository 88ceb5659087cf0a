#include "config/permissions.h"

#include "codecs/base/fold.h"
#include "codecs/base/glob.h"

enum {
    LONGEST_NAME = 1024
};

static void permissions_clear(void *object)
{
    struct permissions *permissions = object;
    free(permissions->file);
    for (size_t category = 0; category < CATEGORY_COUNT; category++) {
        string_list_clear(&permissions->read.patterns[category]);
        string_list_clear(&permissions->write.patterns[category]);
    }
}

struct permissions *permissions_new(struct text name)
{
    return item_new(sizeof(struct permissions), name, permissions_clear);
}

const struct permissions *permissions_find(const struct table *by_token, struct text name)
{
    static const struct permissions revoked;
    const struct permissions *permissions = name.data ? table_find(by_token, name) : NULL;
    return permissions || !name.data ? permissions : &revoked;
}

static bool grants(const struct grant *grant, enum category category, struct text name)
{
    list_each (pattern, &grant->patterns[category])
        if (glob_match(text_of(*pattern), name))
            return true;
    return false;
}

bool permissions_allow(const struct permissions *permissions, enum right right,
                       enum category category, struct text name)
{
    if (!permissions || name.length > LONGEST_NAME)
        return !permissions;
    char *folded = category == CATEGORY_STORES ? fold_copy(name) : NULL;
    name = folded ? text_of(folded) : name;
    bool allows = grants(&permissions->write, category, name) ||
                  (right == RIGHT_READ && grants(&permissions->read, category, name));
    free(folded);
    return allows;
}

bool permissions_allow_any(const struct permissions *permissions, enum right right,
                           enum category category)
{
    return !permissions || permissions->write.patterns[category].count ||
           (right == RIGHT_READ && permissions->read.patterns[category].count);
}

bool permissions_allow_store(const struct permissions *permissions, const struct store_type *type)
{
    return permissions_allow(permissions, RIGHT_READ, CATEGORY_STORES, type->item.name);
}

bool permissions_allow_files(const struct permissions *permissions, enum right right)
{
    return !permissions || permissions->write.has_files ||
           (right == RIGHT_READ && permissions->read.has_files);
}

bool permissions_check(const struct permissions *permissions, enum right right,
                       enum category category, struct text name, struct error *error)
{
    static const char *const nouns[CATEGORY_COUNT] = { "store", "component", "resource" };
    return permissions_allow(permissions, right, category, name) ||
           error_set_kind(error, ERROR_FORBIDDEN, "this token may not %s the %s \"%.*s\"",
                          right == RIGHT_READ ? "read" : "write", nouns[category],
                          TEXT_SHOWN(name));
}
