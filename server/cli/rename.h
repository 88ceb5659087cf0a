/* The parts of `assetd rename`. */
#pragma once

#include "server/load/renaming.h"

void rename_write_preview(struct buffer *out, const struct renaming *renaming);
void rename_write_last_line(struct buffer *out, const struct renaming *renaming, bool is_dry_run);
void rename_write_json(struct buffer *out, const struct renaming *renaming, bool is_dry_run);
