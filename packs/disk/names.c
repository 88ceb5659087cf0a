#include "packs/disk/names.h"

bool name_is_litter(struct text name)
{
    return !name.length || name.data[0] == '.' || text_ends_with(name, TEXT("~")) ||
           text_starts_with(name, TEXT("~$")) ||
           (name.data[0] == '#' && text_ends_with(name, TEXT("#"))) || text_is(name, "__MACOSX") ||
           text_is(name, "Thumbs.db") || text_is(name, "desktop.ini");
}

bool name_is_content_root(struct text name)
{
    return text_is(name, "Server") || text_is(name, "Common");
}

bool name_is_patch_setting(struct text name)
{
    return text_ends_in(name, ".vars") || text_ends_in(name, ".batch");
}
