#include "server/cli/invocation.h"
#include "server/media/worker.h"
#include "server/os/allocator.h"

int main(int argc, char **argv)
{
    allocator_tune();
    if (argc == 2 && strcmp(argv[1], WORKER_FLAG) == 0)
        return worker_main();
    /* Without it, the C library looks at this file again for each entry of an archive. */
    setenv("TZ", ":/etc/localtime", 0);
    return (int)invoke(argc, argv);
}
