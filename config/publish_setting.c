#include "config/publish_setting.h"

#include "codecs/schema/uri.h"
#include "config/sections.h"

#include <uriparser/Uri.h>

enum {
    USUAL_PORT = 6379
};

static struct text text_in(UriTextRangeA range)
{
    return range.first ? text_between(range.first, range.afterLast) : NO_TEXT;
}

static char *unescaped(struct text text)
{
    return text.length ? uri_unescape(text) : NULL;
}

static bool read_number(struct text text, int64_t most, int *out)
{
    int64_t number = *out;
    bool ok = !text.length || (text_to_integer(text, &number) && number >= 0 && number <= most);
    *out = ok ? (int)number : *out;
    return ok;
}

/* Returns a complaint, or NULL. None quotes the address, which may hold a password. */
static const char *read_parts(const UriUriA *uri, struct publish_target *target)
{
    struct text scheme = text_in(uri->scheme);
    struct text secret = text_in(uri->userInfo);
    struct text user = text_contains(secret, TEXT(":")) ? text_cut(&secret, ':') : NO_TEXT;
    struct text query = text_in(uri->query);
    if (text_is(scheme, "rediss") || text_is(scheme, "valkeys"))
        return "TLS is not supported; publish through a tunnel instead";
    if ((!text_is(scheme, "redis") && !text_is(scheme, "valkey")) || !text_in(uri->hostText).length)
        return "write redis://HOST:PORT";
    target->host = text_copy(text_in(uri->hostText));
    target->user = unescaped(user);
    target->password = unescaped(secret);
    target->has_one_word = target->password && !user.data;
    target->port = USUAL_PORT;
    if (!read_number(text_in(uri->portText), UINT16_MAX, &target->port) || !target->port)
        return "its port must be from 1 to 65535";
    if (uri->pathHead && (uri->pathHead->next ||
                          !read_number(text_in(uri->pathHead->text), INT32_MAX, &target->database)))
        return "its path must be the number of a database";
    if (uri->fragment.first || (query.length && (!text_is(text_cut(&query, '='), "prefix") ||
                                                 text_contains(query, TEXT("&")))))
        return "its only option is ?prefix=TEXT";
    target->prefix = unescaped(query);
    return !target->prefix || text_is_plain(text_of(target->prefix), 200)
               ? NULL
               : "its prefix must be a short, plain text";
}

bool read_publish(const struct given *given)
{
    struct text text;
    UriUriA uri;
    if (!given_text(given, given->value, &text))
        return false;
    const char *complaint =
        "write redis://HOST:PORT, and percent-encode any @, / or # in a password";
    if (uriParseSingleUriExA(&uri, text.data, text_end(text), NULL) == URI_SUCCESS) {
        complaint = read_parts(&uri, given->field);
        uriFreeUriMembersA(&uri);
    }
    return !complaint ||
           yaml_fail(given->file, given->value, "publish cannot use this address: %s", complaint);
}

static bool strings_equal(const char *a, const char *b)
{
    return text_equal(text_of(a), text_of(b));
}

bool publish_targets_equal(const struct publish_target *a, const struct publish_target *b)
{
    return strings_equal(a->host, b->host) && a->port == b->port && a->database == b->database &&
           a->has_one_word == b->has_one_word && strings_equal(a->user, b->user) &&
           strings_equal(a->password, b->password) &&
           strings_equal(a->password_file, b->password_file) && strings_equal(a->prefix, b->prefix);
}

char *publish_target_show(const struct publish_target *target)
{
    bool is_v6 = strchr(target->host, ':') != NULL;
    return xformat("redis://%s%s%s:%d/%d%s%s", is_v6 ? "[" : "", target->host, is_v6 ? "]" : "",
                   target->port, target->database, target->prefix ? "?prefix=" : "",
                   target->prefix ? target->prefix : "");
}

void publish_target_clear(struct publish_target *target)
{
    free(target->host);
    free(target->user);
    free(target->password);
    free(target->password_file);
    free(target->prefix);
}
