#include "clients/c/live/document.h"

#include "clients/c/live/stepper.h"

#include <stdlib.h>

static json_t *decode(struct text json)
{
    return json_loadb(json.data, json.length, JSON_DECODE_ANY, NULL);
}

/* None if it is not fit for a C string. `decoded` is for the caller to json_decref. */
static struct text unquote(struct text name, json_t **decoded)
{
    bool has_escapes = memchr(name.data, '\\', name.length) != NULL;
    *decoded = has_escapes ? decode(name) : NULL;
    return has_escapes ? text_of(json_string_value(*decoded))
                       : (struct text){ name.data + 1, name.length - 2 };
}

static struct text key_of(struct text address)
{
    const char *colon = address.data ? memchr(address.data, ':', address.length) : NULL;
    return colon ? text_between(colon + 1, text_end(address)) : NO_TEXT;
}

/* The daemon writes no blanks. Those of a kept view must not make an equal value look changed. */
static bool add_squeezed(struct live_entries *entries, struct text key, struct text value)
{
    char *room = malloc(value.length);
    bool ok = room && live_entries_add_new(entries, key, stepper_squeeze(room, value));
    free(room);
    return ok;
}

static bool read_value(struct stepper *stepper, struct text key, struct live_document *document)
{
    struct live_entries *entries = document->entries;
    struct text value;
    bool is_null = stepper_peek(stepper) == 'n';
    size_t blanks = stepper->blanks;
    if (!stepper_value(stepper, &value))
        return false;
    document->lacks_memory = stepper->blanks == blanks
                                 ? !live_entries_add_new(entries, key, is_null ? NO_TEXT : value)
                                 : !add_squeezed(entries, key, value);
    return !document->lacks_memory;
}

static bool visit_value(struct stepper *stepper, struct text name, void *context)
{
    struct live_document *document = context;
    json_t *decoded;
    struct text key = unquote(name, &decoded);
    if (document->has_addresses)
        key = key_of(key);
    bool ok = key.data && read_value(stepper, key, document);
    json_decref(decoded);
    return ok;
}

static bool read_member(struct stepper *stepper, struct text name, struct live_document *document)
{
    struct text value;
    int first = stepper_peek(stepper);
    if (first == '{' && text_equal(name, TEXT("values"))) {
        if (document->has_values)
            return false;
        document->has_values = true;
        return stepper_object(stepper, visit_value, document);
    }
    return stepper_value(stepper, &value) &&
           (first == '{' || first == '[' ||
            json_object_setn_new(document->others, name.data, name.length, decode(value)) == 0);
}

static bool visit_member(struct stepper *stepper, struct text name, void *context)
{
    json_t *decoded;
    struct text plain = unquote(name, &decoded);
    bool ok = plain.data && read_member(stepper, plain, context);
    json_decref(decoded);
    return ok;
}

static bool take_cursor(struct live_document *document)
{
    const json_t *cursor = json_object_get(document->others, "cursor");
    struct text text = text_of(json_string_value(cursor));
    if (text.length >= sizeof document->cursor)
        return false;
    text_place(document->cursor, text);
    return json_is_string(cursor) || json_is_null(cursor);
}

bool live_document_read(struct live_document *document, struct text json)
{
    struct stepper stepper = { .at = json.data, .end = text_end(json) };
    document->others = json_object();
    document->lacks_memory = !document->others;
    bool is_json = document->others && stepper_object(&stepper, visit_member, document) &&
                   stepper_peek(&stepper) < 0;
    if (is_json && take_cursor(document))
        return true;
    if (document->lacks_memory)
        text_place(document->fault, TEXT("out of memory"));
    else if (is_json)
        text_place(document->fault, TEXT("it has no cursor"));
    else if (stepper.at == stepper.end)
        text_place(document->fault, TEXT("its JSON is cut short"));
    else
        snprintf(document->fault, sizeof document->fault, "its JSON is damaged at byte %td",
                 stepper.at - json.data + 1);
    return false;
}
