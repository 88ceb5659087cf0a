/* The parsers of one line or two: keys, patterns, versions, endpoints, cursors and URIs. */
#include "codecs/base/fold.h"
#include "codecs/base/glob.h"
#include "codecs/base/suggest.h"
#include "codecs/json/write.h"
#include "codecs/model/version.h"
#include "codecs/schema/uri.h"
#include "config/endpoint.h"
#include "server/events/feed.h"
#include "tests/fuzz/targets.h"

#include <ctype.h>

static void try_key(struct text key)
{
    struct buffer out = { 0 };
    json_write_string(&out, key);
    require_canonical(buffer_text(&out));
    out.length = 0;
    buffer_add_printable(&out, key);
    REQUIRE(!out.length || text_is_plain(buffer_text(&out), SIZE_MAX));
    char *upper = text_copy(key);
    for (size_t i = 0; i < key.length; i++)
        upper[i] = (char)toupper((uint8_t)upper[i]);
    REQUIRE(fold_equal(key, (struct text){ upper, key.length }));
    free(upper);
    buffer_clear(&out);
}

static void try_endpoint(struct text text)
{
    endpoint_list endpoints = { 0 };
    struct endpoint endpoint;
    struct error error = { 0 };
    if (endpoint_parse(text, NULL, &endpoint, &error)) {
        char *shown = endpoint_show(&endpoint);
        list_add(&endpoints, endpoint);
        REQUIRE(endpoint_parse(text_of(shown), NULL, &endpoint, &error));
        list_add(&endpoints, endpoint);
        free(shown);
    }
    endpoint_list_clear(&endpoints);
    error_clear(&error);
}

static void try_cursor(struct text cursor)
{
    struct feed feed = { "run" };
    struct buffer json = { 0 };
    struct blob *message = blob_new(TEXT("{}"));
    feed_add(&feed, message, 2, 100);
    struct missed *missed = feed_since(&feed, 5, 5, cursor);
    if (missed) {
        missed_write(&json, missed);
        require_canonical(buffer_text(&json));
    }
    shared_unref(missed);
    buffer_clear(&json);
    shared_unref(message);
    feed_clear(&feed);
}

void fuzz_names(struct text input)
{
    struct text first = fuzz_take_line(&input);
    struct text second = fuzz_take_line(&input);
    char *string = text_copy(second);
    struct version a;
    struct version b;
    try_key(first);
    try_endpoint(first);
    try_cursor(first);
    glob_match(first, second);
    suggestion_offer(&(struct suggestion){ .wanted = first }, string);
    if (version_parse(first, &a)) {
        version_in_range(&a, second);
        if (version_parse(second, &b))
            REQUIRE((version_compare(&a, &b) < 0) == (version_compare(&b, &a) > 0));
    }
    free(uri_resolve("file:///a/b.json", first));
    free(uri_unescape(first));
    free(uri_to_path(string));
    free(string);
}
