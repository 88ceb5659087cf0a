/* Canonical JSON as YAML for people to edit, which yaml_decode reads back unchanged. */
#pragma once

#include "codecs/base/buffer.h"

void yaml_write(struct buffer *out, struct text json);
