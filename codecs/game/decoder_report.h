#pragma once

#include "codecs/game/document.h"

/* Adds a problem to a document that is being decoded. The result is borrowed, for the caller to
 * give another severity. */
struct problem *decoder_report(struct document *document, enum problem_code code,
                               struct position position, const char *format, ...) PRINTF_LIKE(4, 5);
