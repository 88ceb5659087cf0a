#include "server/cli/check_output.h"

#include "codecs/json/write.h"
#include "codecs/schema/uri.h"

static void put_text(struct buffer *out, const char *name, const char *text)
{
    json_open(out, name, '{');
    json_put_string(out, "text", text);
    buffer_add_char(out, '}');
}

/* GitHub refuses a whole upload for one result without a place. A problem that is in no file of a
 * pack comes from the settings. */
static const char *file_of(const struct config *config, const struct problem *problem)
{
    return problem->file ? problem->file : config->file ? config->file : ".";
}

static void put_location(struct buffer *out, const struct config *config,
                         const struct problem *problem)
{
    json_open(out, "locations", '[');
    json_open(out, NULL, '{');
    json_open(out, "physicalLocation", '{');
    json_open(out, "artifactLocation", '{');
    char *uri = uri_from_path(file_of(config, problem));
    json_put_string(out, "uri", uri);
    free(uri);
    buffer_add_char(out, '}');
    if (problem->file && problem->position.line) {
        json_open(out, "region", '{');
        json_put_integer(out, "startLine", problem->position.line);
        json_put_integer(out, "startColumn", problem->position.column);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "}}]");
}

static void put_result(struct buffer *out, const struct config *config,
                       const struct finding *finding)
{
    struct buffer message = { 0 };
    finding_write_message(&message, finding);
    json_open(out, NULL, '{');
    json_put_string(out, "ruleId", problem_kinds[finding->problem->code].name);
    json_put_string(out, "level", severity_name(finding->problem->severity));
    put_text(out, "message", buffer_string(&message));
    put_location(out, config, finding->problem);
    buffer_add_char(out, '}');
    buffer_clear(&message);
}

void sarif_write(struct buffer *out, const struct config *config, const struct report *report)
{
    buffer_add_string(
        out,
        "{\"version\":\"2.1.0\",\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
        "\"runs\":[{\"columnKind\":\"unicodeCodePoints\",\"tool\":{\"driver\":{\"name\":\"assetd\","
        "\"version\":\"" ASSETD_VERSION "\",\"rules\":[");
    for (size_t i = 0; i < PROBLEM_CODE_COUNT; i++) {
        json_open(out, NULL, '{');
        json_put_string(out, "id", problem_kinds[i].name);
        put_text(out, "shortDescription", problem_kinds[i].summary);
        buffer_add_char(out, '}');
    }
    buffer_add_string(out, "]}},\"results\":[");
    list_each (finding, &report->findings)
        put_result(out, config, finding);
    buffer_add_string(out, "]}]}\n");
}
