#include "server/cli/invocation.h"

int main(int argc, char **argv)
{
    memory_tune();
    return (int)invoke(argc, argv);
}
