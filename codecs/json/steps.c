#include "codecs/json/steps.h"

#include "codecs/json/scan.h"

bool json_steps_to(path_steps *steps, struct text value, const char *at)
{
    struct path_step step = { 0 };
    for (struct json_cursor part = json_enter(value); value.data != at && json_step(&part);
         step.index++) {
        if (at >= text_end(part.value))
            continue;
        step.name = part.name;
        list_add(steps, step);
        return at < part.value.data || json_steps_to(steps, part.value, at);
    }
    return false;
}

struct text json_follow_step(struct text value, struct path_step step)
{
    if (step.name.data)
        return json_member(value, step.name);
    for (struct json_cursor element = json_enter(value); !element.in_object && json_step(&element);)
        if (!step.index--)
            return element.value;
    return NO_TEXT;
}

void json_steps_write(struct buffer *out, const path_steps *steps)
{
    list_each (step, steps) {
        if (step->name.data)
            buffer_format(out, "%s%.*s", step == steps->items ? "" : ".", TEXT_SHOWN(step->name));
        else
            buffer_format(out, "[%zu]", step->index);
    }
}
