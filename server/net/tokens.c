#include "server/net/tokens.h"

#include "codecs/base/encoding.h"
#include "packs/disk/files.h"

#include <errno.h>

enum {
    MAX_FILE_BYTES = 4095,
    /* No encoding grows more than that as UTF-8. */
    MAX_PASSWORD_BYTES = 3 * MAX_FILE_BYTES,
};

char *password_read(const char *path, const char *setting, struct error *error)
{
    struct buffer bytes = { 0 };
    int failure = file_read_named(path, MAX_FILE_BYTES, &bytes);
    if (failure && failure != EFBIG && failure != ENODATA) {
        buffer_clear(&bytes);
        error_set(error, "cannot read the %s %s: %s", setting, path, errno_text(failure));
        return NULL;
    }
    struct unicode_text unicode = { 0 };
    bool is_text = !failure && encoding_decode(buffer_text(&bytes), &unicode);
    struct text text = text_trim(unicode.text);
    char *token =
        is_text && text.length && !memchr(text.data, '\0', text.length) ? text_copy(text) : NULL;
    if (!token)
        error_set(error, "the %s %s must hold a password: some text, under 4 KiB", setting, path);
    buffer_clear(&unicode.converted);
    buffer_clear(&bytes);
    return token;
}

/* Takes as long for a near miss as for a wild guess. */
static bool token_matches(const char *token, struct text offered)
{
    size_t length = strlen(token);
    size_t difference = length ^ offered.length;
    for (size_t i = 0; i < offered.length; i++)
        difference |= (uint8_t)(token[i % length] ^ offered.data[i]);
    return difference == 0;
}

const struct token *tokens_find(const token_list *tokens, struct text offered)
{
    const struct token *found = NULL;
    if (offered.length > MAX_PASSWORD_BYTES)
        return NULL;
    list_each (token, tokens)
        found = token_matches(token->password, offered) ? token : found;
    return found;
}

static bool add_token(token_list *tokens, const char *file, struct text name, struct error *error)
{
    char *password = password_read(file, name.data ? "token's file" : "token_file", error);
    if (password && tokens_find(tokens, text_of(password))) {
        error_set(error, "%s holds the same password as another token; each needs its own", file);
        string_replace(&password, NULL);
    }
    if (password)
        list_add(tokens, (struct token){ password, name.data ? blob_new(name) : NULL });
    return password != NULL;
}

bool tokens_load(token_list *tokens, const struct config *config, struct error *error)
{
    token_list loaded = { 0 };
    bool ok = !config->token_file || add_token(&loaded, config->token_file, NO_TEXT, error);
    table_each (const struct permissions, permissions, &config->permissions)
        ok = ok && add_token(&loaded, permissions->file, permissions->item.name, error);
    if (ok && config->require_token && !loaded.count)
        ok = error_set(error, "require_token needs a token_file, or tokens");
    tokens_clear(ok ? tokens : &loaded);
    if (ok)
        *tokens = loaded;
    return ok;
}

void tokens_clear(token_list *tokens)
{
    list_each (token, tokens) {
        free(token->password);
        shared_unref(token->name);
    }
    list_clear(tokens);
}
