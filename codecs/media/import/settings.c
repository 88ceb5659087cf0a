#include "codecs/media/import/settings.h"

void media_settings_clear(struct media_settings *settings)
{
    list_each (added, &settings->importers) {
        free(added->name);
        free(added->then);
        string_list_clear(&added->extensions);
        string_list_clear(&added->command);
    }
    list_clear(&settings->importers);
}

/* The longest extension wins. */
static const char *name_for_path(const struct media_settings *settings, struct text path)
{
    const struct importer *builtin = importer_for_path(path);
    const char *name = builtin ? builtin->name : "raw";
    size_t longest = 0;
    list_each (added, &settings->importers) {
        list_each (extension, &added->extensions) {
            if (strlen(*extension) > longest && text_ends_in(path, *extension)) {
                longest = strlen(*extension);
                name = added->name;
            }
        }
    }
    return name;
}

bool import_plan_choose(const struct media_settings *settings, struct text path, struct text name,
                        struct import_plan *out, struct error *error)
{
    name = name.data ? name : text_of(name_for_path(settings, path));
    const struct importer *builtin = importer_named(name);
    *out = (struct import_plan){ builtin ? builtin->name : NULL, NULL, builtin };
    list_each (added, &settings->importers)
        if (!builtin && text_is(name, added->name))
            *out = (struct import_plan){ added->name, &added->command,
                                         importer_named(text_of(added->then)) };
    if (out->name)
        return true;
    struct buffer names = { 0 };
    importers_write_names(&names);
    list_each (added, &settings->importers)
        if (added->command.count)
            buffer_format(&names, ", %s", added->name);
    error_set(error, "unknown type '%.*s'; there are %s", TEXT_SHOWN(name), buffer_string(&names));
    buffer_clear(&names);
    return false;
}

enum media_type import_plan_type(const struct import_plan *plan)
{
    return plan->importer ? plan->importer->type : MEDIA_CUSTOM;
}
