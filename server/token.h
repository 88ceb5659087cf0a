/* The password of `token_file`. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"

/* The file's text without surrounding white space, for the caller to free. */
char *token_read(const char *path, struct error *error);

/* Takes as long for a near miss as for a wild guess. */
bool token_matches(const char *token, struct text offered);
