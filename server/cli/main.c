#include "server/cli/invocation.h"
#include "server/media/decoder.h"
#include "server/os/allocator.h"
#include "server/os/child.h"
#include "server/os/process.h"

int main(int argc, char **argv)
{
    allocator_tune();
    if (argc == 2 && strcmp(argv[1], CHILD_FLAG) == 0)
        return worker_main();
    process_prepare();
    return (int)invoke(argc, argv);
}
