/* inspect: what a media file holds, in words or as JSON. */
#include "codecs/json/scan.h"
#include "codecs/json/write.h"
#include "server/cli/media_files.h"
#include "server/cli/output.h"

enum {
    LONGEST_VALUE_SHOWN = 100
};

static void put_part(struct buffer *json, const struct media_part *part)
{
    json_put_string(json, "type", media_type_names[part->type]);
    if (part->facts->length > TEXT("{}").length)
        json_put_json(json, NULL, (struct text){ part->facts->data + 1, part->facts->length - 2 });
}

static void describe(struct buffer *json, const char *file, const struct decoded_file *decoded)
{
    buffer_add_char(json, '{');
    json_put_string(json, "path", file);
    json_put_integer(json, "size", (int64_t)decoded->origin->size);
    json_put_string(json, "sha256", decoded->origin->sha256);
    put_part(json, decoded->product.items[0]);
    if (decoded->product.count > 1) {
        json_open(json, "sub_assets", '{');
        for (size_t i = 1; i < decoded->product.count; i++) {
            json_open(json, decoded->product.items[i]->item.name.data, '{');
            put_part(json, decoded->product.items[i]);
            buffer_add_char(json, '}');
        }
        buffer_add_char(json, '}');
    }
    buffer_add_char(json, '}');
}

/* A line for each member. A long array is only counted, and a long object is opened. */
static void write_lines(struct buffer *out, struct text object, int indent)
{
    for (struct json_cursor member = json_enter(object); json_step(&member);) {
        struct text value = member.value;
        buffer_format(out, "%*s", indent, "");
        buffer_add_printable(out, member.name);
        buffer_add_char(out, ':');
        if (is_json_object(value) && value.length > LONGEST_VALUE_SHOWN) {
            buffer_add_char(out, '\n');
            write_lines(out, value, indent + 2);
            continue;
        }
        buffer_add_char(out, ' ');
        if (is_json_array(value) && value.length > LONGEST_VALUE_SHOWN)
            buffer_format(out, "%zu (--json lists them)", json_count(value));
        else
            buffer_add_printable(out, is_json_string(value) ? json_unquote(value) : value);
        buffer_add_char(out, '\n');
    }
}

static enum exit_status inspect(struct media_tool *tool, const char *file)
{
    const struct invocation *invocation = tool->invocation;
    struct decoded_file decoded;
    struct error error = { 0 };
    struct buffer json = { 0 };
    struct buffer out = { 0 };
    /* With the pixels, so that damage past the header shows too. */
    struct decode_request how = { .importer = text_of(invocation->type),
                                  .depth = invocation->metadata ? DEPTH_METADATA : DEPTH_PIXELS };
    bool ok = media_tool_decode(tool, file, NULL, how, &decoded, &error) &&
              (decoded.product.items[0]->type != MEDIA_RAW || invocation->type ||
               error_set(&error, "no importer takes this extension; --type names one"));
    if (ok)
        describe(invocation->json ? &out : &json, file, &decoded);
    else
        output_fail(EXIT_CONTENT, "%s: %s", file, error.message);
    if (!ok && invocation->json) {
        buffer_add_char(&out, '{');
        json_put_string(&out, "path", file);
        json_put_string(&out, "error", error.message);
        buffer_add_char(&out, '}');
    }
    if (invocation->json)
        buffer_add_char(&out, '\n');
    write_lines(&out, buffer_text(&json), 0);
    buffer_clear(&json);
    error_clear(&error);
    decoded_file_clear(&decoded);
    return output_finish(&out, ok ? EXIT_FINE : EXIT_CONTENT);
}

enum exit_status run_inspect(struct invocation *invocation)
{
    struct media_tool tool;
    enum exit_status status = media_tool_open(&tool, invocation)
                                  ? inspect(&tool, invocation->operands.items[0])
                                  : EXIT_USAGE;
    media_tool_close(&tool);
    return status;
}
