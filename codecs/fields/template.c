#include "codecs/fields/template.h"

#include "codecs/json/parse.h"
#include "codecs/json/scan.h"
#include "codecs/json/write.h"

static void substitute_key(struct buffer *out, struct text template, struct text key)
{
    const struct text mark = TEXT("${key}");
    for (const char *at; (at = text_find(template, mark));) {
        buffer_add(out, text_between(template.data, at));
        buffer_add(out, key);
        template = text_between(at + mark.length, text_end(template));
    }
    buffer_add(out, template);
}

void template_write_key(struct buffer *out, const char *template, struct text container_key)
{
    substitute_key(out, text_of(template), container_key);
}

static bool write_member_lookup(struct buffer *out, struct text token, struct text object)
{
    if (!text_starts_with(token, TEXT("\"${")) || !text_ends_with(token, TEXT("}\"")) ||
        text_contains(token, TEXT("${key}")))
        return false;
    struct text fallback = { token.data + 3, token.length - 5 };
    struct text member = json_member(object, text_cut(&fallback, '|'));
    struct buffer unescaped = { 0 };
    json_unescape(&unescaped, fallback);
    if (member.data)
        buffer_add(out, member);
    else if (json_canonicalize(buffer_text(&unescaped), false, out, NULL) != JSON_PARSED)
        buffer_add(out, TEXT("null"));
    buffer_clear(&unescaped);
    return true;
}

static void write_expanded(struct buffer *out, struct text template, struct text object,
                           struct text escaped_key)
{
    for (const char *at = template.data; at < text_end(template);) {
        struct text token = text_between(at, json_token_end(at, text_end(template)));
        at = text_end(token);
        bool is_name = at < text_end(template) && *at == ':';
        if (is_name)
            buffer_add(out, token);
        else if (!write_member_lookup(out, token, object))
            substitute_key(out, token, escaped_key);
    }
}

void template_apply(struct buffer *out, const struct generate_rule *generator, struct text object,
                    struct text container_key)
{
    struct text set = text_of(generator->set);
    struct buffer key = { 0 };
    json_escape(&key, container_key);
    buffer_add_char(out, '{');
    for (struct json_cursor member = json_enter(object); json_step(&member);) {
        if (json_member(set, member.name).data)
            continue;
        json_put_escaped(out, member.name);
        buffer_add(out, member.value);
    }
    for (struct json_cursor member = json_enter(set); json_step(&member);) {
        json_put_escaped(out, member.name);
        write_expanded(out, member.value, object, buffer_text(&key));
    }
    for (struct json_cursor member = json_enter(text_of(generator->defaults));
         json_step(&member);) {
        if (json_member(object, member.name).data || json_member(set, member.name).data)
            continue;
        json_put_escaped(out, member.name);
        write_expanded(out, member.value, object, buffer_text(&key));
    }
    buffer_add_char(out, '}');
    buffer_clear(&key);
}
