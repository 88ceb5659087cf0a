/* The `media` section. */
#pragma once

#include "config/setting.h"

extern const struct setting media_settings[];
extern const struct setting importer_settings[];

bool read_media(const struct given *given);
