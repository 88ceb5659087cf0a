/* The passwords of `token_file` and `tokens`. */
#pragma once

#include "codecs/base/error.h"
#include "codecs/base/text.h"
#include "config/config.h"

/* The file's text without surrounding white space, for the caller to free. `setting` names it in
 * errors. */
char *password_read(const char *path, const char *setting, struct error *error);

struct token {
    char *password;
    const struct blob *name; /* NULL for that of token_file, which is not confined. */
};

typedef LIST(struct token) token_list;

/* Reads all that the configuration names. On failure the keyring stays as it was. */
bool tokens_load(token_list *tokens, const struct config *config, struct error *error);
/* NULL for a wrong password. */
const struct token *tokens_find(const token_list *tokens, struct text offered);
void tokens_clear(token_list *tokens);
