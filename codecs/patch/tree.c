#include "codecs/patch/tree.h"

#include "codecs/json/write.h"

/* Up to this many names are quicker to compare than one is to hash. */
enum {
    FEW_NAMES = 16
};

static void drop_parts(struct tree_node *node)
{
    list_clear(&node->parts);
    table_clear(&node->by_name);
    node->is_open = false;
}

void tree_clear(struct tree *tree)
{
    list_each (node, &tree->nodes) {
        drop_parts(*node);
        free(*node);
    }
    list_clear(&tree->nodes);
    shared_list_clear(&tree->kept);
}

void tree_keep(struct tree *tree, const void *object)
{
    list_add(&tree->kept, object);
}

struct tree_node *tree_add(struct tree *tree, struct text text, struct origin origin)
{
    struct tree_node *node = xmalloc(sizeof *node);
    *node = (struct tree_node){ .text = text, .origin = origin };
    list_add(&tree->nodes, node);
    tree->work += sizeof *node;
    return node;
}

struct tree_node *tree_add_file(struct tree *tree, const struct json_file *file)
{
    struct text text = json_file_text(file);
    return tree_add(tree, text, (struct origin){ file, text.data });
}

void tree_set(struct tree_node *node, struct text text, struct origin origin)
{
    drop_parts(node);
    node->text = text;
    node->origin = origin;
}

static struct origin origin_within(const struct tree_node *node, const char *at)
{
    return node->text.data == node->origin.at ? (struct origin){ node->origin.file, at }
                                              : node->origin;
}

tree_node_list *tree_open(struct tree *tree, struct tree_node *node)
{
    if (node->is_open || (!is_json_object(node->text) && !is_json_array(node->text)))
        return &node->parts;
    node->is_open = true;
    tree->work += node->text.length;
    for (struct json_cursor cursor = json_enter(node->text);
         !tree_is_spent(tree) && json_step(&cursor);) {
        struct tree_node *part =
            tree_add(tree, cursor.value, origin_within(node, cursor.value.data));
        part->name = cursor.name;
        if (cursor.in_object)
            part->name_origin = origin_within(node, json_quoted_name(cursor.name).data);
        list_add(&node->parts, part);
    }
    return &node->parts;
}

struct tree_node *tree_member(struct tree *tree, struct tree_node *object, struct text name)
{
    if (!object || !is_json_object(object->text))
        return NULL;
    const tree_node_list *parts = tree_open(tree, object);
    if (parts->count <= FEW_NAMES) {
        list_each (part, parts)
            if ((*part)->text.data && text_equal((*part)->name, name))
                return *part;
        return NULL;
    }
    if (!object->by_name.count)
        list_each (part, parts)
            table_set_pointer(&object->by_name, (*part)->name, *part);
    struct tree_node *found = table_get_pointer(&object->by_name, name);
    return found && found->text.data ? found : NULL;
}

struct tree_node *tree_add_member(struct tree *tree, struct tree_node *object, struct text name,
                                  struct origin name_origin)
{
    tree_open(tree, object);
    struct tree_node *member = tree_add(tree, NO_TEXT, name_origin);
    member->name = name;
    member->name_origin = name_origin;
    list_add(&object->parts, member);
    if (object->by_name.count)
        table_set_pointer(&object->by_name, name, member);
    return member;
}

struct token {
    const char *at;
    struct position position;
};

/* A layout can only be read from its start, and a patched text takes its tokens in any order. */
struct token_index {
    struct item item;
    LIST(struct token) tokens;
};

struct writer {
    struct tree *tree;
    struct buffer *json;
    passage_list *passages; /* NULL if only the JSON is wanted. */
    struct buffer layout;
    struct position last;
    struct table indexes;
};

static void token_index_clear(void *object)
{
    list_clear(&((struct token_index *)object)->tokens);
}

static const struct token_index *index_of(struct writer *writer, const struct json_file *file)
{
    struct text json = json_file_text(file);
    struct text key = { (const char *)&json.data, sizeof json.data };
    struct token_index *index = table_find(&writer->indexes, key);
    if (index)
        return index;
    index = item_new(sizeof *index, key, token_index_clear);
    struct json_mark mark = { 0 };
    for (const char *at = json.data; at < text_end(json); at = json_token_end(at, text_end(json)))
        if (json_layout_covers(*at))
            list_add(&index->tokens, (struct token){ at, json_locate(&file->document, &mark, at) });
    writer->tree->work += json.length;
    return table_adopt(&writer->indexes, index);
}

static int compare_to_token(const void *at, const void *token)
{
    return COMPARE((const char *)at, ((const struct token *)token)->at);
}

/* For the tokens of `text`, which is about to be written at `offset`. */
static void place_tokens(struct writer *writer, struct text text, struct origin origin,
                         size_t offset)
{
    passage_list *passages = writer->passages;
    if (!passages)
        return;
    if (!passages->count || passages->items[passages->count - 1].author != origin.file)
        list_add(passages, (struct passage){ offset, shared_ref(origin.file) });
    const struct token_index *index = index_of(writer, origin.file);
    const struct token *token = bsearch(origin.at, index->tokens.items, index->tokens.count,
                                        sizeof *token, compare_to_token);
    for (const char *at = text.data; at < text_end(text); at = json_token_end(at, text_end(text))) {
        if (!json_layout_covers(*at))
            continue;
        json_layout_add(&writer->layout, &writer->last, token->position);
        token += text.data == origin.at;
    }
}

static void write_node(struct writer *writer, const struct tree_node *node)
{
    struct buffer *json = writer->json;
    struct text start = node->is_open ? (struct text){ node->text.data, 1 } : node->text;
    if (writer->tree->work + json->length > MAX_TREE_WORK)
        return;
    place_tokens(writer, start, node->origin, json->length);
    buffer_add(json, start);
    if (!node->is_open)
        return;
    list_each (part, &node->parts) {
        if (!(*part)->text.data)
            continue;
        struct text name = (*part)->name;
        if (name.data) {
            json_put_escaped(json, name);
            place_tokens(writer, TEXT("0"), (*part)->name_origin,
                         json->length - name.length - strlen("\"\":"));
        } else {
            json_put(json, NULL);
        }
        write_node(writer, *part);
    }
    buffer_add_char(json, is_json_object(node->text) ? '}' : ']');
}

struct text tree_text(struct tree *tree, const struct tree_node *node, struct buffer *scratch)
{
    if (!node->is_open) {
        tree->work += node->text.length;
        return node->text;
    }
    scratch->length = 0;
    write_node(&(struct writer){ .tree = tree, .json = scratch }, node);
    tree->work += scratch->length;
    return tree_is_spent(tree) ? TEXT("{}") : buffer_text(scratch);
}

struct json_document tree_write(struct tree *tree, const struct tree_node *root,
                                passage_list *passages)
{
    struct buffer json = { 0 };
    struct writer writer = { .tree = tree, .json = &json, .passages = passages };
    write_node(&writer, root);
    tree->work += json.length;
    struct json_document document = { 0 };
    if (!tree_is_spent(tree))
        document = json_document_new(buffer_text(&json), buffer_text(&writer.layout));
    buffer_clear(&json);
    buffer_clear(&writer.layout);
    table_clear(&writer.indexes);
    return document;
}
