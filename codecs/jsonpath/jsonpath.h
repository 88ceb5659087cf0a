/* JSONPath, as RFC 9535 defines it, on canonical JSON in place.
 *
 *     $.Drops[?@.Weight > 2].Item   of   {"Drops":[{"Item":"Gem","Weight":3},{"Item":"Rock"}]}
 *
 * selects "Gem", whose normalized path is $['Drops'][0]['Item']. A compiled path is a shared object
 * that does not change. path.h has the paths that clients send. */
#pragma once

#include "codecs/base/shared.h"
#include "codecs/json/path.h"

enum jsonpath_dialect {
    JSONPATH_RFC,
    /* That of the Java library by Jayway. A filter needs its parentheses, and tests an object
     * itself rather than its members. It has more operators, such as =~ and in, and no functions
     * but .length() and .size(). */
    JSONPATH_JAYWAY,
    /* It needs no $, and takes nearly any character in a name after a dot. It has no filters and no
     * backward slices, and its length is not limited. */
    JSONPATH_LOOSE,
};

enum {
    JSONPATH_MAX_BYTES = 1 << 14,
    JSONPATH_MAX_NESTING = 64,
    JSONPATH_MAX_NODES = 1 << 20,
    JSONPATH_MAX_LOOSE_NODES = 1 << 22,
    JSONPATH_USUAL_STEPS = 1 << 28,
};

struct jsonpath;

/* NULL, with an error that starts "at character 7: ", for a path that cannot be used. Its
 * kind is ERROR_INVALID, unless the path has one of the functions of Jayway that we lack. */
struct jsonpath *jsonpath_compile(struct text text, enum jsonpath_dialect dialect,
                                  struct error *error);

/* Replaces `nodes` with the parts of `json` that the path selects. Takes its work off `steps`,
 * about one for each byte that it reads, so that many calls can share one limit. Fails, with no
 * nodes, once they run out or there are too many nodes. */
bool jsonpath_select(const struct jsonpath *path, struct text json, int64_t *steps,
                     text_list *nodes, struct error *error);

/* One logical expression of the RFC, such as `@.Damage > 10`, with or without a `?` before it. It
 * fails as jsonpath_compile does. The result is for jsonpath_test alone. */
struct jsonpath *jsonpath_compile_filter(struct text text, struct error *error);

/* Both @ and $ stand for `json`. It spends `steps` as jsonpath_select does, and fails as that. */
bool jsonpath_test(const struct jsonpath *filter, struct text json, int64_t *steps, bool *passes,
                   struct error *error);

/* `node` is a part of `json`, which is read up to there. */
void jsonpath_write_normalized(struct buffer *out, struct text json, struct text node);
