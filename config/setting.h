/* A table of settings says how to read one YAML mapping into a struct. Defaults, errors and the
 * reference page all come from it. */
#pragma once

#include "codecs/yaml/scalar.h"
#include "config/config.h"

struct setting;

/* One setting as it was given. */
struct given {
    struct yaml_file *file;
    const struct setting *setting;
    const yaml_node_t *value;
    struct config *config;
    void *owner; /* The struct that the table fills. */
    void *field; /* The setting's place in it. */
};

struct setting {
    const char *name; /* NULL ends a table. */
    bool (*read)(const struct given *given);
    size_t offset;
    const char *fallback; /* The default, as YAML. */
    const char *summary;
    bool is_in_ruleset;         /* Then the offset is into the configuration's ruleset. */
    const char *const *choices; /* In the order of an enum. An empty string cannot be chosen. */
    size_t least;
    size_t most;
};

bool settings_read(const struct given *mapping, const struct setting *table, void *owner);

/* `name: default` lines, for those that have one. */
void settings_write_defaults(struct buffer *out, const struct setting *table, const char *indent);
/* A Markdown table. */
void settings_write_help(struct buffer *out, const struct setting *table);

/* A text that is not empty. */
bool given_text(const struct given *given, const yaml_node_t *node, struct text *out);

bool read_bool(const struct given *given);
bool read_string(const struct given *given);
bool read_strings(const struct given *given); /* Adds to a string_list. */
bool read_path(const struct given *given);
bool read_choice(const struct given *given);
bool read_count(const struct given *given);
/* For a setting that also takes a word. The error then has `alternative`, such as "auto or ". */
bool read_count_or(const struct given *given, const char *alternative);
bool read_bytes(const struct given *given);
bool read_json_object(const struct given *given);
