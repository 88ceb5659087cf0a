#include "server/os/program.h"

#include <link.h>
#include <unistd.h>

static int add_library(struct dl_phdr_info *object, size_t size, void *out)
{
    (void)size;
    /* The executable has no name here, and the kernel's own object no path. */
    if (strchr(object->dlpi_name, '/'))
        list_add((string_list *)out, xstrdup(object->dlpi_name));
    return 0;
}

void program_list_files(string_list *out)
{
    list_add(out, xstrdup("/proc/self/exe"));
    dl_iterate_phdr(add_library, out);
}

void program_describe_rights(struct buffer *out)
{
    int count = getgroups(0, NULL);
    gid_t *groups = xcalloc(count > 0 ? (size_t)count : 1, sizeof *groups);
    count = getgroups(count, groups);
    buffer_format(out, "%u:%u", geteuid(), getegid());
    for (int i = 0; i < count; i++)
        buffer_format(out, ",%u", groups[i]);
    free(groups);
}
