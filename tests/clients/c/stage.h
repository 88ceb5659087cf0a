/* For programs that tests/e2e/stage.py runs, in the folder of the game that it serves. */
#pragma once

#include <assetd.h>

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

enum {
    PATIENCE_MS = 30000
};

static struct assetd_error error;

#define assert_refused(result, wanted)           \
    do {                                         \
        error = (struct assetd_error){ 0 };      \
        assert_false(result);                    \
        assert_string_equal(error.code, wanted); \
    } while (0)

/* "stop", "kill", "start", "pause" or "resume". Returns once that is done. */
static inline void daemon_do(const char *action)
{
    printf("!%s\n", action);
    fflush(stdout);
    assert_int_equal(getchar(), '\n');
}
