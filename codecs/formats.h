/* The one table of the formats of asset files. A new one is a folder beside scene/, and a row. */
#pragma once

#include "codecs/model/ruleset.h"

/* By the end of a file's name. JSON unless another format has that extension. */
const struct format *format_for_path(struct text path);
/* Gives each store its format, and the field rules which that implies. It is the last step in
 * making a ruleset. */
void formats_assign(struct ruleset *rules);
