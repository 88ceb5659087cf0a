#include "server/net/tokens.h"

#include "codecs/base/encoding.h"

#include <errno.h>
#include <stdio.h>

char *password_read(const char *path, const char *setting, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set(error, "cannot read the %s %s: %s", setting, path, errno_text(errno));
        return NULL;
    }
    char bytes[4096];
    size_t length = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    struct unicode_text unicode = { 0 };
    bool is_text =
        length < sizeof bytes && encoding_decode((struct text){ bytes, length }, &unicode);
    struct text text = text_trim(unicode.text);
    char *token =
        is_text && text.length && !memchr(text.data, '\0', text.length) ? text_copy(text) : NULL;
    if (!token)
        error_set(error, "the %s %s must hold a password: some text, under 4 KiB", setting, path);
    buffer_clear(&unicode.converted);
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

const struct key *keyring_find(const keyring *keys, struct text offered)
{
    const struct key *found = NULL;
    list_each (key, keys)
        found = token_matches(key->password, offered) ? key : found;
    return found;
}

static bool add_key(keyring *keys, const char *file, struct text name, struct error *error)
{
    char *password = password_read(file, name.data ? "token's file" : "token_file", error);
    if (password && keyring_find(keys, text_of(password))) {
        error_set(error, "%s holds the same password as another token; each needs its own", file);
        string_replace(&password, NULL);
    }
    if (password)
        list_add(keys, (struct key){ password, name.data ? blob_new(name) : NULL });
    return password != NULL;
}

bool keyring_load(keyring *keys, const struct config *config, struct error *error)
{
    keyring loaded = { 0 };
    bool ok = !config->token_file || add_key(&loaded, config->token_file, NO_TEXT, error);
    table_each (const struct scope, scope, &config->scopes)
        ok = ok && add_key(&loaded, scope->file, scope->item.key, error);
    if (ok && config->require_token && !loaded.count)
        ok = error_set(error, "require_token needs a token_file, or tokens");
    keyring_clear(ok ? keys : &loaded);
    if (ok)
        *keys = loaded;
    return ok;
}

void keyring_clear(keyring *keys)
{
    list_each (key, keys) {
        free(key->password);
        shared_unref(key->name);
    }
    list_clear(keys);
}
