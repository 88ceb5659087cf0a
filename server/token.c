#include "server/token.h"

#include "codecs/encoding.h"

#include <errno.h>
#include <stdio.h>

char *token_read(const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file) {
        error_set(error, "cannot read the token_file %s: %s", path, errno_text(errno));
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
        error_set(error, "the token_file %s must hold a password: some text, under 4 KiB", path);
    buffer_clear(&unicode.converted);
    return token;
}

bool token_matches(const char *token, struct text offered)
{
    size_t length = strlen(token);
    size_t difference = length ^ offered.length;
    for (size_t i = 0; i < offered.length; i++)
        difference |= (uint8_t)(token[i % length] ^ offered.data[i]);
    return difference == 0;
}
