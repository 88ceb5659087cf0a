/* What Windows lacks, or Wine does. There, each of these skips the test that calls it. */
#pragma once

#include "packs/disk/status.h"

/* With the folders that lead to it. */
void put_link(const char *path, const char *target);
/* A socket, or a pipe. */
void put_special(const char *path, enum path_kind kind);
void set_mode(const char *path, unsigned mode);
/* What the C library's fnmatch says. */
bool library_glob_match(const char *pattern, const char *name);
