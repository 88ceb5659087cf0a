/* For the stories that each get a connection of their own. */
#pragma once

#include "stage.h"

#include <stdlib.h>

/* Takes over the value. */
static inline void assert_json(json_t *value, const char *expected)
{
    if (!value)
        fail_msg("%s %s", error.code, error.message);
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    assert_string_equal(text, expected);
    free(text);
    json_decref(value);
}

static inline struct assetd *connect_locally(unsigned timeout_ms)
{
    return assetd_connect((struct assetd_options){ "unix:s", NULL, timeout_ms }, &error);
}

static inline int set_up(void **state)
{
    *state = connect_locally(PATIENCE_MS);
    return !*state;
}

static inline int tear_down(void **state)
{
    assetd_close(*state);
    return 0;
}

#define STORY(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
