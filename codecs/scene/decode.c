/* From the bytes of a scene file to JSON. */
#include "codecs/media/hlasset.h"
#include "codecs/scene/scene.h"
#include "codecs/yaml/convert.h"

bool scene_decode(struct text bytes, struct json_dialect dialect, struct place place,
                  struct json_document *out, problem_list *problems)
{
    if (!hlasset_has_magic(bytes))
        return yaml_decode(bytes, dialect.max_depth, place, out, problems);
    struct hlasset container;
    struct error error = { 0 };
    bool ok =
        hlasset_parse(bytes, &container, &error) &&
        (container.type == HLASSET_SCENE || error_set(&error, "this .hlasset holds no scene"));
    if (!ok)
        list_add(problems, problem_new(PROBLEM_SYNTAX, place, "%s", error.message));
    ok = ok && yaml_decode(container.payload, dialect.max_depth, place, out, problems);
    hlasset_clear(&container);
    error_clear(&error);
    return ok;
}
