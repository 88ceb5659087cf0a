/* Sentences on why what is served may differ from the files, each with the way on. */
#pragma once

#include "codecs/base/buffer.h"

/* `reason` is a JSON string. Ends a sentence such as "A change is held", and its line. */
void write_hold_reason(struct buffer *out, struct text reason);
/* Nothing, unless the answer has `rolled_back_to`. */
void write_rollback(struct buffer *out, struct text answer);
/* All that STATUS tells. Nothing for a daemon that has no gate and nothing amiss. */
void write_drift(struct buffer *out, struct text status);
