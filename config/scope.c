#include "config/scope.h"

#include "codecs/base/fold.h"
#include "codecs/base/glob.h"

enum {
    LONGEST_NAME = 1024
};

static void scope_clear(void *object)
{
    struct scope *scope = object;
    free(scope->file);
    for (size_t realm = 0; realm < REALM_COUNT; realm++) {
        string_list_clear(&scope->read.patterns[realm]);
        string_list_clear(&scope->write.patterns[realm]);
    }
}

struct scope *scope_new(struct text name)
{
    return item_new(sizeof(struct scope), name, scope_clear);
}

const struct scope *scope_find(const struct table *scopes, struct text name)
{
    static const struct scope revoked;
    const struct scope *scope = name.data ? table_find(scopes, name) : NULL;
    return scope || !name.data ? scope : &revoked;
}

static bool grants(const struct grant *grant, enum realm realm, struct text name)
{
    list_each (pattern, &grant->patterns[realm])
        if (glob_match(text_of(*pattern), name))
            return true;
    return false;
}

bool scope_allows(const struct scope *scope, enum right right, enum realm realm, struct text name)
{
    if (!scope || name.length > LONGEST_NAME)
        return !scope;
    char *folded = realm == REALM_STORES ? fold_copy(name) : NULL;
    name = folded ? text_of(folded) : name;
    bool allows = grants(&scope->write, realm, name) ||
                  (right == RIGHT_READ && grants(&scope->read, realm, name));
    free(folded);
    return allows;
}

bool scope_allows_files(const struct scope *scope, enum right right)
{
    return !scope || scope->write.has_files || (right == RIGHT_READ && scope->read.has_files);
}

bool scope_check(const struct scope *scope, enum right right, enum realm realm, struct text name,
                 struct error *error)
{
    static const char *const nouns[REALM_COUNT] = { "store", "component", "resource" };
    return scope_allows(scope, right, realm, name) ||
           error_set(error, "NOPERM this token may not %s the %s \"%.*s\"",
                     right == RIGHT_READ ? "read" : "write", nouns[realm], TEXT_SHOWN(name));
}
