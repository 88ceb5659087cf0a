/* Which checks a file gets. */
#pragma once

#include "store/nearest.h"
#include "store/verdict.h"

/* Fills in a new verdict. */
void checks_run(struct verdict *verdict, const struct registry *registry, struct nearest *nearest);
