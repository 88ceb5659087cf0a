/* The `publish` setting: redis://[[user]:[password]@]host[:port][/database][?prefix=text] */
#pragma once

#include <stdbool.h>

/* Without a host, nothing is published. What is not given is NULL. */
struct publish_target {
    char *host;
    int port;
    int database;
    char *user;
    char *password;
    /* What stands before the @ has no colon. It is in `password`, but may be a user's name. */
    bool has_one_word;
    char *password_file;
    char *prefix;
};

bool publish_targets_equal(const struct publish_target *a, const struct publish_target *b);
/* Without the user and the password, for the caller to free. */
char *publish_target_show(const struct publish_target *target);
void publish_target_clear(struct publish_target *target);
