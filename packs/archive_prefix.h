/* A launcher script or an unpacking program may stand before an archive, whose offsets then count
 * from its own start. Java and unzip allow for that, but libzip does not. */
#pragma once

#include <stdint.h>
#include <stdio.h>

/* How many bytes the offsets leave out, or 0. The file is left at its start. */
uint64_t archive_measure_prefix(FILE *file);
