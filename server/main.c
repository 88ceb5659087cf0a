#include "server/cli/invocation.h"

int main(int argc, char **argv)
{
    memory_tune();
    /* Without it, the C library looks at this file again for each entry of an archive. */
    setenv("TZ", ":/etc/localtime", 0);
    return (int)invoke(argc, argv);
}
