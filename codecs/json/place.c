#include "codecs/json/place.h"

#include "codecs/json/scan.h"
#include "codecs/json/write.h"

static enum place_result enter(struct json_place *place, struct path_step step)
{
    list_add(&place->steps, step);
    place->container = place->value;
    place->value = json_follow_step(place->container, step);
    return place->value.data ? PLACE_FOUND : PLACE_VACANT;
}

enum place_result json_place_enter_member(struct json_place *place, const char *escaped_name)
{
    if (!is_json_object(place->value))
        return PLACE_MISSING;
    char *name = xstrdup(escaped_name);
    list_add(&place->names, name);
    return enter(place, (struct path_step){ text_of(name) });
}

enum place_result json_place_enter_element(struct json_place *place, int64_t index)
{
    int64_t length = (int64_t)json_count(place->value);
    index += index < 0 ? length : 0;
    if (!is_json_array(place->value) || index < 0 || index > length)
        return PLACE_MISSING;
    return enter(place, (struct path_step){ .index = (size_t)index });
}

void json_place_fill(struct buffer *out, struct text whole, const struct json_place *place,
                     struct text value)
{
    const char *start = place->value.data ? place->value.data : text_end(place->container) - 1;
    buffer_add(out, text_between(whole.data, start));
    if (!place->value.data) {
        struct text name = place->steps.items[place->steps.count - 1].name;
        if (name.data)
            json_put_escaped(out, name);
        else
            json_put(out, NULL);
    }
    buffer_add(out, value);
    buffer_add(out, text_between(start + place->value.length, text_end(whole)));
}

void json_place_clear(struct json_place *place)
{
    list_clear(&place->steps);
    string_list_clear(&place->names);
}
