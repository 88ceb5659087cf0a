#include "tests/support/scratch.h"

#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

void put_link(const char *path, const char *target)
{
    put_outer_folder(path);
    assert_int_equal(symlink(target, path), 0);
}

void put_special(const char *path, enum path_kind kind)
{
    assert_int_equal(mknod(path, (kind == PATH_SOCKET ? S_IFSOCK : S_IFIFO) | 0600, 0), 0);
}

void set_mode(const char *path, unsigned mode)
{
    assert_int_equal(chmod(path, mode), 0);
}

bool library_glob_match(const char *pattern, const char *name)
{
    return fnmatch(pattern, name, 0) == 0;
}
