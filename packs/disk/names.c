#include "packs/disk/names.h"

#include "codecs/base/heap.h"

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

static bool is_device(struct text name)
{
    static const char *const devices[] = { "CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$" };
    struct text stem = text_cut(&name, '.');
    while (text_ends_with(stem, TEXT(" ")))
        stem.length--;
    for (size_t i = 0; i < COUNT_OF(devices); i++)
        if (text_is(stem, devices[i]))
            return true;
    if (stem.length < 4)
        return false;
    struct text port = { stem.data, 3 };
    struct text number = text_from(stem, 3);
    return (text_is(port, "COM") || text_is(port, "LPT")) &&
           ((number.length == 1 && ascii_is_digit(number.data[0])) || text_is(number, "\u00b9") ||
            text_is(number, "\u00b2") || text_is(number, "\u00b3"));
}

bool name_suits_windows(struct text name)
{
    for (size_t i = 0; i < name.length; i++)
        if ((uint8_t)name.data[i] < ' ' || ascii_is_one_of(name.data[i], "<>:\"/\\|?*"))
            return false;
    return name.length && !ascii_is_one_of(name.data[name.length - 1], ". ") && !is_device(name);
}
