/* Where the game's decoders take more, or less, than its schemas say. */
#pragma once

#include "codecs/game/schemas/form.h"

/* Gives the pattern that the decoder really follows, and notes what it shows of the form. Both are
 * escaped as in JSON. */
struct text quirks_mend_pattern(struct form *form, struct text pattern);

/* For a form whose keywords have all been read. */
void quirks_mend(struct form *form, struct text title);
