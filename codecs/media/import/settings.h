/* What the configuration says about media. */
#pragma once

#include "codecs/media/import/importers.h"

/* More extensions for a built-in importer of this name, or else an external command. */
struct added_importer {
    char *name;
    string_list extensions;
    string_list command;
    char *then; /* The built-in importer that takes the command's output. May be NULL. */
};

struct media_settings {
    LIST(struct added_importer) importers;
    bool may_run_commands;
    size_t budget_bytes;
    size_t keep_ms;
    size_t handles;
    size_t file_bytes;
    size_t decoded_bytes;
    size_t process_bytes;
    size_t timeout_ms;
};

void media_settings_clear(struct media_settings *settings);

/* How one file is to be decoded. It borrows from the settings. */
struct import_plan {
    const char *name;
    const string_list *command;      /* NULL for none. */
    const struct importer *importer; /* NULL if the command's output is all there is. */
};

/* By `name` if that is given, and otherwise by the extension, or as raw bytes. Fails only for an
 * unknown name. */
bool import_plan_choose(const struct media_settings *settings, struct text path, struct text name,
                        struct import_plan *out, struct error *error);

/* What the result is expected to be. */
enum media_type import_plan_type(const struct import_plan *plan);
