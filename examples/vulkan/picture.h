/* Writes a square of RGBA pixels as a PNG. It is renamed into place, so no reader meets half of it.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct picture_error {
    char message[128];
};

bool picture_write(const char *path, const void *pixels, uint32_t side,
                   struct picture_error *error);
