/* Names match without case. Their folded form is Unicode case folding in NFC, so "Straße" and
 * "STRASSE" are one key, as are the two ways to write "é". */
#pragma once

#include "codecs/base/buffer.h"

/* Malformed UTF-8 is folded as ASCII, and so matches no well-formed name. */
void fold_append(struct buffer *out, struct text name);

/* For the caller to free. */
char *fold_copy(struct text name);

bool fold_equal(struct text a, struct text b);
