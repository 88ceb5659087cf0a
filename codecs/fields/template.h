/* The templates of a `generates` rule. `${key}` anywhere in a string is the container's key. A
 * string that is just `${Member}` or `${Member|1}` is that member of the object, or else the JSON
 * after the bar, or else null. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/fields/rules.h"

void template_write_key(struct buffer *out, const char *template, struct text container_key);

/* Writes `object` with the generator's `set` and `defaults` applied. */
void template_apply(struct buffer *out, const struct generate_rule *generator, struct text object,
                    struct text container_key);
