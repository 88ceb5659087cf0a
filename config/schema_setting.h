#pragma once

#include "config/setting.h"

/* Compiles a store's `schema`, and records each file that went into it. */
bool read_schema(const struct given *given);
