/* Fills in the caller's error, and makes the strings that commands are built from. */
#pragma once

#include "assetd.h"

/* Both return false, for the caller to pass on. */
bool error_set(struct assetd_error *error, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* From "CODE message". */
bool error_from_reply(struct assetd_error *error, const char *line);
/* The daemon did not answer, and so has refused nothing. */
bool error_is_outage(const struct assetd_error *error);

/* Passes on what was just allocated, and reports it if that is NULL. */
void *allocated(void *memory, struct assetd_error *error);
/* For the caller to free. */
char *string_format(struct assetd_error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
