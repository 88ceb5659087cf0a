#include "codecs/json/write.h"
#include "codecs/jsonpath/path.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"

enum {
    MAX_PATHS = 1024,
    /* For compiling it, since a few bytes can make a large regular expression. */
    STEPS_PER_PATH_BYTE = 1024,
};

struct json_get {
    struct json_style style;
    text_list paths;
    bool is_legacy; /* Only if every path is. */
    int64_t steps;  /* For all the paths of the RFC together. A loose one has its own. */
    text_list matches;
    struct buffer json;
};

static struct text *style_option(struct json_style *style, struct text word)
{
    if (text_is(word, "INDENT"))
        return &style->indent;
    if (text_is(word, "NEWLINE"))
        return &style->newline;
    return text_is(word, "SPACE") ? &style->space : NULL;
}

static void read_arguments(const struct call *call, struct json_get *get)
{
    for (size_t i = 1; i < call->count; i++) {
        struct text *option = style_option(&get->style, call->arguments[i]);
        if (option && i + 1 < call->count)
            *option = call->arguments[++i];
        else if (!text_is(call->arguments[i], "NOESCAPE"))
            list_add(&get->paths, call->arguments[i]);
    }
    if (!get->paths.count)
        list_add(&get->paths, TEXT("."));
    get->is_legacy = true;
    list_each (path, &get->paths)
        get->is_legacy = get->is_legacy && json_path_is_legacy(*path);
}

static bool write_matches(struct call *call, struct json_get *get, struct text value,
                          struct text path)
{
    struct error error = { 0 };
    struct json_path compiled;
    int64_t own_steps = JSONPATH_USUAL_STEPS;
    bool ok = json_path_compile(&compiled, path, &error);
    if (!compiled.loose)
        get->steps -= STEPS_PER_PATH_BYTE * (int64_t)path.length;
    ok = ok &&
         json_path_run(&compiled, value, compiled.loose ? &own_steps : &get->steps, &get->matches,
                       &error) &&
         json_path_write_matches(&get->json, &get->matches, path, get->is_legacy,
                                 call->reply.max_bytes, &error);
    json_path_clear(&compiled);
    return ok || call_fail(call, &error);
}

static bool write_all(struct call *call, struct json_get *get, struct text value)
{
    if (get->paths.count == 1)
        return write_matches(call, get, value, get->paths.items[0]);
    if (get->paths.count > MAX_PATHS) {
        reply_error(&call->reply, "ERR limit: more than %d paths", MAX_PATHS);
        return false;
    }
    buffer_add_char(&get->json, '{');
    list_each (path, &get->paths) {
        if (get->json.length > call->reply.max_bytes)
            break;
        json_put(&get->json, NULL);
        json_write_string(&get->json, *path);
        buffer_add_char(&get->json, ':');
        if (!write_matches(call, get, value, *path))
            return false;
    }
    buffer_add_char(&get->json, '}');
    return true;
}

static void reply_styled(struct call *call, struct json_get *get)
{
    const struct json_style *style = &get->style;
    if (!style->indent.length && !style->newline.length && !style->space.length) {
        reply_json(&call->reply, &get->json);
        return;
    }
    struct buffer styled = { 0 };
    json_write_styled(&styled, buffer_text(&get->json), style, call->reply.max_bytes);
    reply_json(&call->reply, &styled);
}

/* The usual request, which has one plain path, needs no list and no buffer of its own. */
static bool reply_plainly(struct call *call, struct text value)
{
    struct text match;
    if (call->count != 2 || !value.data || text_is(call->arguments[1], "NOESCAPE") ||
        !json_path_select_plain(value, call->arguments[1], &match) ||
        match.length > SLOW_BYTE_COUNT)
        return false;
    if (json_path_is_legacy(call->arguments[1])) {
        if (match.data)
            reply_value(&call->reply, match);
        return match.data != NULL;
    }
    call->scratch->length = 0;
    buffer_add_char(call->scratch, '[');
    buffer_add(call->scratch, match);
    buffer_add_char(call->scratch, ']');
    reply_value(&call->reply, buffer_text(call->scratch));
    return true;
}

void json_get_reply(struct call *call, struct text value)
{
    if (reply_plainly(call, value))
        return;
    struct json_get get = { .steps = JSONPATH_USUAL_STEPS };
    read_arguments(call, &get);
    if (!value.data)
        reply_nil(&call->reply);
    else if (write_all(call, &get, value))
        reply_styled(call, &get);
    list_clear(&get.paths);
    list_clear(&get.matches);
    buffer_clear(&get.json);
}

void command_json_get(struct call *call)
{
    struct target target;
    if (address_find_value(call, call->arguments[0], &target))
        json_get_reply(call, target.value);
}

/* A descent or a union multiplies the work, and so does a $ in a filter, which compares each node
 * with the whole. A regular expression needs a comma, as a union does. */
bool path_is_quick(struct text path, size_t value_bytes)
{
    enum {
        SHORT_PATH_BYTES = 256,
        FILTERED_BYTES = 4096,
    };
    if (path.length > SHORT_PATH_BYTES || value_bytes > SLOW_BYTE_COUNT)
        return false;
    bool is_in_filter = false;
    for (const char *at = path.data; at < text_end(path); at++) {
        is_in_filter |= *at == '?';
        if (*at == ',' || (*at == '.' && at > path.data && at[-1] == '.') ||
            (*at == '$' && is_in_filter))
            return false;
    }
    return !is_in_filter || value_bytes <= FILTERED_BYTES;
}

bool json_get_takes_long(const struct call *call, struct text value)
{
    enum {
        FEW_ARGUMENTS = 32,
        TINY_VALUE_BYTES = 256
    };
    size_t passes = call->count > 1 ? call->count - 1 : 1;
    if (passes > FEW_ARGUMENTS || value.length * passes > SLOW_BYTE_COUNT)
        return true;
    struct json_style style = { 0 };
    for (size_t i = 1; i < call->count; i++) {
        struct text word = call->arguments[i];
        if (!path_is_quick(word, value.length * passes) ||
            (style_option(&style, word) && value.length > TINY_VALUE_BYTES))
            return true;
    }
    return false;
}

bool json_get_is_slow(struct call *call)
{
    struct target target;
    return address_find_value(call, call->arguments[0], &target) &&
           json_get_takes_long(call, target.value);
}
