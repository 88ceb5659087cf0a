/* What other Windows code needs to know of this process. Each result is for the caller to free. */
#pragma once

#include <uv.h>

wchar_t *program_wide_path(void);
/* A fact of its token, such as TokenUser. NULL if it cannot be had. */
void *program_token_fact(TOKEN_INFORMATION_CLASS kind);
/* The temporary folder of a decoding process, which its parent removes. */
char *scratch_of_process(DWORD id);
