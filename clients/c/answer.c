#include "answer.h"

#include <jansson.h>

static bool copy_member(const json_t *object, const char *name, char *room, size_t size)
{
    struct text text = text_of(json_string_value(json_object_get(object, name)));
    if (!text.data || text.length >= size)
        return false;
    text_place(room, text);
    return true;
}

static bool take_position(struct run_position *out, const json_t *object)
{
    json_int_t generation = json_integer_value(json_object_get(object, "generation"));
    out->generation = (uint64_t)generation;
    return generation > 0 && copy_member(object, "cursor", out->cursor, sizeof out->cursor) &&
           strchr(out->cursor, '-');
}

bool position_read(struct run_position *out, struct text json)
{
    json_t *object = json_loadb(json.data, json.length, 0, NULL);
    bool ok = take_position(out, object);
    json_decref(object);
    return ok;
}

bool follow_answer_read(struct follow_answer *out, struct text json)
{
    json_t *object = json_loadb(json.data, json.length, 0, NULL);
    json_int_t bytes = json_integer_value(json_object_get(object, "bytes"));
    const json_t *changed = json_object_get(object, "changed");
    *out = (struct follow_answer){ .bytes = (size_t)bytes, .is_changed = json_is_true(changed) };
    copy_member(object, "path", out->path, sizeof out->path);
    bool ok = bytes >= HEADER_BYTES + TRAILER_BYTES && bytes <= SNAPSHOT_MAX_BYTES &&
              json_is_boolean(changed) && take_position(&out->position, object) &&
              copy_member(object, "id", out->id.digits, sizeof out->id.digits) &&
              strlen(out->id.digits) == sizeof out->id.digits - 1 &&
              copy_member(object, "ledger_id", out->ledger_id, sizeof out->ledger_id);
    json_decref(object);
    return ok;
}

bool position_is_of_same_run(const struct run_position *a, const struct run_position *b)
{
    return strncmp(a->cursor, b->cursor, strcspn(a->cursor, "-") + 1) == 0;
}
