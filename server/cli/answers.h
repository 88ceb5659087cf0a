/* The JSON answers of the questions, laid out for people. They may come from a socket, so nothing
 * about their shape is assumed. */
#pragma once

#include "codecs/base/buffer.h"

typedef void answer_writer(struct buffer *out, struct text json);

answer_writer write_explanation, write_edges, write_audit, write_differences;
/* By pair of packs; each one; and each one, where only those of some packs were asked for. */
answer_writer write_conflict_summary, write_conflicts, write_chosen_conflicts;
