/* What the command line reads from a server that may not be assetd. */
#include "server/cli/remote.h"
#include "tests/fuzz/targets.h"

void fuzz_reply(struct text input)
{
    if (!input.length)
        return;
    struct remote remote = { fmemopen((char *)input.data, input.length, "r"), xstrdup("here") };
    struct buffer out = { 0 };
    struct error error = { 0 };
    while (remote_read(&remote, &out, &error) != ANSWER_LOST)
        REQUIRE(out.length < input.length);
    REQUIRE(error.message);
    error_clear(&error);
    buffer_clear(&out);
    remote_close(&remote);
}
