/* Respells a pattern of ECMAScript for PCRE2.
 *
 *     [\w-.]\p{Letter}     becomes     [\w\u{2d}\u{2e}]\p{L}
 *
 * It takes what ECMAScript takes with or without its u flag, and a character is a code point, as it
 * is with the flag. What only PCRE2 knows, such as (?i) or [[:alpha:]], is left as it is, and so is
 * what is malformed. */
#pragma once

#include "codecs/base/buffer.h"

/* `pattern` is well-formed UTF-8. The result needs PCRE2_EXTRA_ALT_BSUX, and leave to name
 * surrogates. */
void ecmascript_translate(struct buffer *out, struct text pattern);
