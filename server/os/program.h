/* What this process is made of, and whose rights it has. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/list.h"

/* The paths of its executable and of the libraries that it has loaded. */
void program_list_files(string_list *out);
/* Its user and groups. */
void program_describe_rights(struct buffer *out);
