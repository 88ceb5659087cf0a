#include "tests/support/scratch.h"

void put_link(const char *path, const char *target)
{
    (void)path;
    (void)target;
    skip();
}

void put_special(const char *path, enum path_kind kind)
{
    (void)path;
    (void)kind;
    skip();
}

void set_mode(const char *path, unsigned mode)
{
    (void)path;
    (void)mode;
    skip();
}

bool library_glob_match(const char *pattern, const char *name)
{
    (void)pattern;
    (void)name;
    skip();
    return false;
}
