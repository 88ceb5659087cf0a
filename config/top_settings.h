/* The settings at the top of assetd.yaml, and its `limits`. */
#pragma once

#include "config/setting.h"

extern const struct setting top_settings[];

/* Every default, as a configuration file. */
void config_write_defaults(struct buffer *out);
/* Every setting, as Markdown. */
void config_write_help(struct buffer *out);

/* Takes over its strings. A pack that is listed twice, by any path, keeps its first place. */
void config_add_pack(struct config *config, struct listed_pack pack);
