/* A YAML file as libyaml's tree, with errors that give file, line and column. Each reader returns
 * false after setting the error. */
#pragma once

#include "codecs/base/buffer.h"
#include "codecs/base/error.h"
#include "codecs/base/list.h"
#include "codecs/base/problem.h"

#include <yaml.h>

struct yaml_file {
    const char *name; /* With NULL, an error does not start with its place. */
    yaml_document_t document;
    struct error *error;
    size_t max_depth;
    size_t visits_left; /* Aliases can make a small file stand for an endless tree. */
    struct position fault;
};

bool yaml_file_parse(struct yaml_file *file, const char *name, struct text bytes,
                     struct error *error);
/* The same for a file whose name, error and max_depth are set. */
bool yaml_file_load(struct yaml_file *file, struct text bytes);
void yaml_file_clear(struct yaml_file *file);

/* NULL for an empty file. */
const yaml_node_t *yaml_file_root(struct yaml_file *file);

bool yaml_fail(struct yaml_file *file, const yaml_node_t *node, const char *format, ...)
    PRINTF_LIKE(3, 4);

struct position yaml_position(yaml_mark_t mark);
/* Of a scalar, and none for any other node. */
struct text yaml_text(const yaml_node_t *node);

/* Calls `read` for each item of a list. A single value counts as a list of one, and null as empty.
 */
typedef bool yaml_item_reader(struct yaml_file *file, const yaml_node_t *item, void *context);
bool yaml_each_item(struct yaml_file *file, const yaml_node_t *list, yaml_item_reader *read,
                    void *context);

/* The same for a mapping, whose keys must be distinct texts. `what` names it in errors. */
typedef bool yaml_pair_reader(struct yaml_file *file, const yaml_node_t *key,
                              const yaml_node_t *value, void *context);
bool yaml_each_pair(struct yaml_file *file, const yaml_node_t *mapping, const char *what,
                    yaml_pair_reader *read, void *context);

/* NULL if `mapping` is none, or lacks the key. */
const yaml_node_t *yaml_find(struct yaml_file *file, const yaml_node_t *mapping, const char *key);
