#pragma once

#include "store/questions/report.h"

/* SARIF 2.1.0, which code hosts show beside the lines of a change. */
void sarif_write(struct buffer *out, const struct report *report);
