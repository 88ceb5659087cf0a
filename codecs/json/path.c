#include "codecs/json/path.h"

#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/steps.h"
#include "codecs/json/write.h"

/* Each `..` and each union multiplies the matches, so a short path can ask for billions. */
enum {
    MAX_MATCHES = 1 << 22,
    MAX_BYTES_READ = 1 << 28,
};

struct selector {
    enum {
        SELECT_ALL,
        SELECT_NAME,
        SELECT_INDEX,
        SELECT_SLICE,
    } kind;
    char *name; /* Escaped. */
    int64_t start, end, stride;
};

struct query {
    struct text rest;
    LIST(struct selector) selectors; /* Of the current step. */
    text_list elements;
    text_list found;
    size_t bytes_read;
};

static bool take(struct query *query, char c)
{
    if (!query->rest.length || query->rest.data[0] != c)
        return false;
    query->rest = text_from(query->rest, 1);
    return true;
}

static void skip_spaces(struct query *query)
{
    while (take(query, ' '))
        continue;
}

static struct text take_until(struct query *query, const char *stops)
{
    struct text piece = { query->rest.data, 0 };
    while (piece.length < query->rest.length && !strchr(stops, piece.data[piece.length]))
        piece.length++;
    query->rest = text_from(query->rest, piece.length);
    return piece;
}

static void add_name(struct query *query, struct text name)
{
    struct buffer escaped = { 0 };
    json_escape(&escaped, name);
    list_add(&query->selectors,
             (struct selector){ .kind = SELECT_NAME, .name = buffer_take(&escaped) });
}

/* Those that stand for another character than their own, as \n does. A run of them is read as one,
 * for the halves of a surrogate pair. */
static bool take_json_escapes(struct query *query, struct buffer *name)
{
    struct text run = { query->rest.data, 0 };
    while (run.length + 1 < query->rest.length && *text_end(run) == '\\' && text_end(run)[1] &&
           strchr("bfnrtu", text_end(run)[1]))
        run.length += text_end(run)[1] == 'u' ? 6 : 2;
    if (!run.length || run.length > query->rest.length)
        return false;
    char *quoted = xformat("\"%.*s\"", (int)run.length, run.data);
    struct buffer canonical = { 0 };
    bool ok = json_canonicalize(text_of(quoted), false, &canonical, NULL) == JSON_PARSED;
    if (ok) {
        json_unescape(name, json_unquote(buffer_text(&canonical)));
        query->rest = text_from(query->rest, run.length);
    } else {
        query->rest.length = 0;
    }
    buffer_clear(&canonical);
    free(quoted);
    return true;
}

static bool parse_quoted(struct query *query, char quote)
{
    struct buffer name = { 0 };
    bool closed = false;
    while (query->rest.length && !(closed = take(query, quote))) {
        if (take_json_escapes(query, &name))
            continue;
        if (take(query, '\\') && !query->rest.length)
            break;
        buffer_add_char(&name, query->rest.data[0]);
        query->rest = text_from(query->rest, 1);
    }
    add_name(query, buffer_text(&name));
    buffer_clear(&name);
    return closed;
}

static bool parse_bound(struct text *rest, int64_t *bound)
{
    struct text digits = text_trim(text_cut(rest, ':'));
    return !digits.length || text_to_integer(digits, bound);
}

static bool parse_numbers(struct query *query)
{
    struct text numbers = text_trim(take_until(query, ",]"));
    struct selector selector = { .kind = SELECT_INDEX, .end = INT64_MAX, .stride = 1 };
    if (text_contains(numbers, TEXT(":")))
        selector.kind = SELECT_SLICE;
    if (!numbers.length || !parse_bound(&numbers, &selector.start) ||
        !parse_bound(&numbers, &selector.end) || !parse_bound(&numbers, &selector.stride) ||
        numbers.data || selector.stride < 1)
        return false;
    list_add(&query->selectors, selector);
    return true;
}

static bool parse_selector(struct query *query)
{
    if (take(query, '"'))
        return parse_quoted(query, '"');
    if (take(query, '\''))
        return parse_quoted(query, '\'');
    if (!take(query, '*'))
        return parse_numbers(query);
    list_add(&query->selectors, (struct selector){ .kind = SELECT_ALL });
    return true;
}

static bool parse_brackets(struct query *query)
{
    do {
        skip_spaces(query);
        if (!parse_selector(query))
            return false;
        skip_spaces(query);
    } while (take(query, ','));
    return take(query, ']');
}

static bool parse_step(struct query *query, bool may_omit_dot, bool *descends)
{
    bool dotted = take(query, '.');
    *descends = dotted && take(query, '.');
    if (take(query, '['))
        return parse_brackets(query);
    struct text name = take_until(query, ".[");
    if (text_equal(name, TEXT("*")))
        list_add(&query->selectors, (struct selector){ .kind = SELECT_ALL });
    else
        add_name(query, name);
    return name.length && (dotted || may_omit_dot);
}

static bool within_budget(const struct query *query)
{
    return query->found.count <= MAX_MATCHES && query->bytes_read <= MAX_BYTES_READ;
}

static void select_elements(struct query *query, const struct selector *selector, struct text array)
{
    query->elements.count = 0;
    for (struct json_cursor element = json_enter(array); json_step(&element);)
        list_add(&query->elements, element.value);
    int64_t count = (int64_t)query->elements.count;
    int64_t start = selector->start < 0 ? selector->start + count : selector->start;
    int64_t end = selector->end < 0 ? selector->end + count : selector->end;
    if (selector->kind == SELECT_INDEX) {
        if (start >= 0 && start < count)
            list_add(&query->found, query->elements.items[start]);
        return;
    }
    start = start < 0 ? 0 : start;
    for (int64_t i = start; i < end && i < count; i++)
        if ((i - start) % selector->stride == 0)
            list_add(&query->found, query->elements.items[i]);
}

static void select_from(struct query *query, const struct selector *selector, struct text value)
{
    query->bytes_read += value.length;
    if (selector->kind == SELECT_NAME) {
        struct text member = json_member(value, text_of(selector->name));
        if (member.data)
            list_add(&query->found, member);
    } else if (selector->kind == SELECT_ALL) {
        for (struct json_cursor part = json_enter(value); json_step(&part);)
            list_add(&query->found, part.value);
    } else if (is_json_array(value)) {
        select_elements(query, selector, value);
    }
}

static void apply_step(struct query *query, struct text value, bool descends)
{
    list_each (selector, &query->selectors)
        if (within_budget(query))
            select_from(query, selector, value);
    struct json_cursor part = json_enter(value);
    while (descends && within_budget(query) && json_step(&part))
        apply_step(query, part.value, true);
}

static bool run_step(struct query *query, struct text path, text_list *matches, struct error *error)
{
    bool descends;
    if (!parse_step(query, query->rest.data == path.data, &descends)) {
        if (text_contains(path, TEXT("[?")))
            return error_set(error, "filters such as [?(...)] are not supported in a path");
        return error_set(error, "cannot read the path '%.*s' near offset %zu", TEXT_SHOWN(path),
                         path.length - query->rest.length);
    }
    query->found.count = 0;
    list_each (match, matches)
        apply_step(query, *match, descends);
    text_list spare = *matches;
    *matches = query->found;
    query->found = spare;
    if (matches->count > MAX_MATCHES || query->bytes_read > MAX_BYTES_READ)
        return error_set(error, "limit: the path selects too much");
    return true;
}

static struct query begin(struct text path)
{
    struct query query = { .rest = path };
    if (!take(&query, '$') && text_equal(path, TEXT(".")))
        query.rest.length = 0;
    return query;
}

static void drop_selectors(struct query *query)
{
    list_each (selector, &query->selectors)
        free(selector->name);
    query->selectors.count = 0;
}

static enum place_result follow_step(struct query *query, bool is_first, struct json_place *place)
{
    bool descends;
    if (!parse_step(query, is_first, &descends) || descends || query->selectors.count != 1)
        return PLACE_MALFORMED;
    const struct selector *selector = query->selectors.items;
    if (selector->kind == SELECT_NAME)
        return json_place_enter_member(place, selector->name);
    return selector->kind == SELECT_INDEX ? json_place_enter_element(place, selector->start)
                                          : PLACE_MALFORMED;
}

enum place_result json_path_follow(struct json_place *place, struct text path, struct error *error)
{
    struct query query = begin(path);
    enum place_result result = PLACE_FOUND;
    while (result == PLACE_FOUND && query.rest.length) {
        result = follow_step(&query, query.rest.data == path.data, place);
        drop_selectors(&query);
    }
    list_clear(&query.selectors);
    if (result == PLACE_MALFORMED)
        error_set(error, "'%.*s' is no path to one value, such as .position[0]", TEXT_SHOWN(path));
    else if (result != PLACE_FOUND)
        error_set(error, "there is nothing at %.*s",
                  TEXT_SHOWN(text_between(path.data, query.rest.data)));
    return result == PLACE_VACANT && query.rest.length ? PLACE_MISSING : result;
}

bool json_path_select(struct text json, struct text path, text_list *matches, struct error *error)
{
    struct query query = begin(path);
    matches->count = 0;
    list_add(matches, json);
    bool ok = true;
    while (ok && query.rest.length) {
        ok = run_step(&query, path, matches, error);
        drop_selectors(&query);
    }
    list_clear(&query.selectors);
    list_clear(&query.elements);
    list_clear(&query.found);
    return ok;
}

/* It stands for itself both in a path and in JSON. */
static bool is_plain(char c)
{
    return ascii_is_letter(c) || ascii_is_digit(c) || c == '_' || c == '-' || c == '$';
}

static bool parse_plain_step(struct query *query, bool may_omit_dot, struct path_step *step)
{
    bool is_element = take(query, '[');
    if (!is_element && !take(query, '.') && !may_omit_dot)
        return false;
    struct text word = { query->rest.data, 0 };
    while (word.length < query->rest.length && is_plain(word.data[word.length]))
        word.length++;
    query->rest = text_from(query->rest, word.length);
    int64_t index = 0;
    if (is_element && !(text_to_integer(word, &index) && index >= 0 && take(query, ']')))
        return false;
    *step = (struct path_step){ .name = is_element ? NO_TEXT : word, .index = (size_t)index };
    return word.length;
}

bool json_path_select_plain(struct text json, struct text path, struct text *match)
{
    struct query query = begin(path);
    struct path_step step;
    for (*match = json; query.rest.length; *match = json_follow_step(*match, step))
        if (!parse_plain_step(&query, query.rest.data == path.data, &step) ||
            (query.bytes_read += match->length) > MAX_BYTES_READ)
            return false;
    return true;
}

bool json_path_write(struct buffer *out, struct text value, struct text path, bool is_legacy,
                     size_t max_bytes, struct error *error)
{
    text_list matches = { 0 };
    bool ok = json_path_select(value, path, &matches, error);
    if (ok && !is_legacy) {
        buffer_add_char(out, '[');
        list_each (match, &matches)
            if (out->length <= max_bytes)
                json_put_json(out, NULL, *match);
        buffer_add_char(out, ']');
    } else if (ok && matches.count) {
        buffer_add(out, matches.items[0]);
    } else if (ok) {
        ok = error_set(error, "Path '%.*s' does not exist", TEXT_SHOWN(path));
    }
    list_clear(&matches);
    return ok;
}
