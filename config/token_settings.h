/* The `tokens` setting: passwords that reach only what they declare. */
#pragma once

#include "config/setting.h"

extern const struct setting token_settings[];
extern const struct setting grant_settings[];

bool read_tokens(const struct given *given);
