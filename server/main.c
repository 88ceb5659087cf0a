#include "server/cli/invocation.h"

int main(int argc, char **argv)
{
    return (int)invoke(argc, argv);
}
