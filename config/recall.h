/* The settings that decide what files resolve to, as a record for the history. It has no address
 * and no password. Outlines and the game's schemas are too large for it, so the present ones are
 * used. */
#pragma once

#include "config/config.h"

void config_describe_rules(struct buffer *record, const struct config *config);

/* A configuration with such rules, which is good for nothing else. It does not yet follow any. */
struct config *config_recall_rules(struct text record, const struct config *present,
                                   const struct config_request *command_line,
                                   bool with_added_stores, struct error *error);
