/* The types of scalars, by the core schema of YAML 1.2. Without quotes or a tag, `~` is null,
 * `True` a boolean, and `0x1F`, `0o17` and `.5` are numbers. Anything else is a string, `yes`
 * included. */
#pragma once

#include "codecs/yaml/file.h"

/* libyaml's tree gives an untagged scalar the tag of a string, so a string that the file itself
 * tags is made to look quoted. */
bool yaml_tag_means_string(const yaml_char_t *tag);

bool yaml_is_null(const yaml_node_t *node);

/* Fails for a text that its tag does not fit, and for a number that JSON does not have. */
bool yaml_write_scalar(struct yaml_file *file, const yaml_node_t *node, struct buffer *out);
/* Fails for a list or a mapping with the tag of another type. */
bool yaml_check_collection(struct yaml_file *file, const yaml_node_t *node);

/* Decimal, 0x or 0o. */
bool yaml_to_integer(struct text text, int64_t *out);
