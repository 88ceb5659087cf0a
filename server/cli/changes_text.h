/* The `changes` of the history's answers, and of a held change, written for people. */
#pragma once

#include "codecs/base/buffer.h"

/* Each with its cause and fields, and under its generation if it has one. */
void write_changes(struct buffer *out, struct text changes);
