/* The passwords of `token_file` and `tokens`. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"
#include "config/config.h"

/* The file's text without surrounding white space, for the caller to free. `setting` names it in
 * errors. */
char *password_read(const char *path, const char *setting, struct error *error);

struct key {
    char *password;
    const struct blob *name; /* NULL for that of token_file, which is not confined. */
};

typedef LIST(struct key) keyring;

/* Reads all that the configuration names. On failure the keyring stays as it was. */
bool keyring_load(keyring *keys, const struct config *config, struct error *error);
/* NULL for a wrong password. */
const struct key *keyring_find(const keyring *keys, struct text offered);
void keyring_clear(keyring *keys);
