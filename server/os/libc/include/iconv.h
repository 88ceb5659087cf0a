/* Only between UTF-8, UTF-16LE, UTF-16BE, UTF-32LE and UTF-32BE. */
#pragma once

#include <stddef.h>

typedef struct converter *iconv_t;

iconv_t iconv_open(const char *to, const char *from);
size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);
int iconv_close(iconv_t converter);
