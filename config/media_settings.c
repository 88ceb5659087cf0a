/* The `media` setting. */
#include "config/sections.h"

#define GIB ((size_t)1 << 30)
#define MEDIA(member) offsetof(struct config, media.member)
#define IMPORTER(member) offsetof(struct added_importer, member)

static bool read_extensions(const struct given *given)
{
    if (!read_strings(given))
        return false;
    list_each (extension, (string_list *)given->field) {
        if (strpbrk(*extension, "/*, "))
            return yaml_fail(given->file, given->value,
                             "\"%s\" is no extension; write a list such as [.tga, .dds]",
                             *extension);
        if (**extension != '.')
            string_replace(extension, xformat(".%s", *extension));
    }
    return true;
}

static bool read_command(const struct given *given)
{
    if (given->value->type != YAML_SEQUENCE_NODE)
        return yaml_fail(given->file, given->value,
                         "a command is a list of words, such as [convert, \"{input}\"], because no "
                         "shell runs it");
    return read_strings(given);
}

static bool read_then(const struct given *given)
{
    const struct importer *importer = importer_named(yaml_text(given->value));
    if (!importer || !importer->decode)
        return yaml_fail(given->file, given->value,
                         "then must be model, texture, audio, shader, scene or hlasset");
    return read_string(given);
}

const struct setting importer_settings[] = {
    { "extensions", read_extensions, IMPORTER(extensions),
      .summary = "Those that it takes, in any case. They win over the built-in ones." },
    { "command", read_command, IMPORTER(command),
      .summary = "A program and its arguments, for an importer of a new name. It runs only if the "
                 "configuration is named with `-c`." },
    { "then", read_then, IMPORTER(then),
      .summary = "The built-in importer that takes the command's output. Without it, the output is "
                 "served as bytes." },
    { 0 },
};

static bool add_importer(struct yaml_file *file, const yaml_node_t *key, const yaml_node_t *value,
                         void *context)
{
    struct given one = *(const struct given *)context;
    struct media_settings *media = &one.config->media;
    struct text name = yaml_text(key);
    if (!text_is_plain(name, 100))
        return yaml_fail(file, key, "an importer needs a short name");
    list_add(&media->importers, (struct added_importer){ text_copy(name) });
    struct added_importer *added = &media->importers.items[media->importers.count - 1];
    one.value = value;
    if (!settings_read(&one, importer_settings, added))
        return false;
    if (importer_named(name))
        return (!added->command.count && !added->then) ||
               yaml_fail(file, key,
                         "%s is built in, and takes only extensions; give the command another name",
                         added->name);
    return added->command.count ||
           yaml_fail(file, key, "%s is no built-in importer, so it needs a command", added->name);
}

static bool read_importers(const struct given *given)
{
    return yaml_each_pair(given->file, given->value, "importers", add_importer, (void *)given);
}

const struct setting media_settings[] = {
    { "importers", read_importers, 0,
      .summary = "By name: more extensions for a built-in importer, or an external command." },
    { "budget_bytes", read_bytes, MEDIA(budget_bytes), .fallback = "1GiB",
      .summary = "All loaded media. What nobody holds makes room, and a load that still does not "
                 "fit fails.",
      .least = 1024, .most = 1024 * GIB },
    { "keep_ms", read_count, MEDIA(keep_ms), .fallback = "2000",
      .summary = "How long an asset that nobody holds stays loaded.", .least = 0,
      .most = 1000000000 },
    /* With at most so many, a handle fits a double. */
    { "handles", read_count, MEDIA(handles), .fallback = "1000000",
      .summary = "Assets, sub-assets and batches at one time.", .least = 1, .most = 2000000 },
    { "file_bytes", read_bytes, MEDIA(file_bytes), .fallback = "256MiB", .summary = "One file.",
      .least = 1, .most = GIB },
    { "decoded_bytes", read_bytes, MEDIA(decoded_bytes), .fallback = "512MiB",
      .summary = "What one file decodes to, with the files that it reads.", .least = 1024,
      .most = GIB },
    { "process_bytes", read_bytes, MEDIA(process_bytes), .fallback = "2GiB",
      .summary = "The memory of a decoding process, or of an importer's command.",
      .least = 16 << 20, .most = 1024 * GIB },
    { "timeout_ms", read_count, MEDIA(timeout_ms), .fallback = "30000",
      .summary = "The time to decode one file.", .least = 1, .most = 86400000 },
    { 0 },
};

bool read_media(const struct given *given)
{
    return settings_read(given, media_settings, given->config);
}
