/* A store's own schema with the files that it refers to, for programs that generate types. */
#include "codecs/json/write.h"
#include "codecs/schema/nodes.h"
#include "server/commands/address.h"
#include "server/commands/handlers.h"

static bool is_first_visit(struct table *visited, struct text name)
{
    if (table_find(visited, name))
        return false;
    table_add_name(visited, name);
    return true;
}

/* The pool also has the files of other stores, so only a walk tells which are this one's. */
static void put_files(struct buffer *json, const struct schema *schema)
{
    LIST(const struct schema_node *) queue = { 0 };
    struct table nodes = { 0 };
    struct table files = { 0 };
    list_add(&queue, schema->root);
    for (size_t i = 0; i < queue.count; i++) {
        const struct schema_node *node = queue.items[i];
        if (!is_first_visit(&nodes, node->item.name))
            continue;
        if (is_first_visit(&files, text_of(node->document->uri)))
            json_put_json(json, node->document->uri, blob_text(node->document->json.json));
        list_each (keyword, &node->keywords)
            list_each (branch, &keyword->branches)
                if (branch->node)
                    list_add(&queue, branch->node);
    }
    table_clear(&files);
    table_clear(&nodes);
    list_clear(&queue);
}

void command_store_schema(struct call *call)
{
    const struct store *store;
    if (!address_find_store(call, call->arguments[0], &store))
        return;
    struct buffer json = { 0 };
    buffer_add_char(&json, '{');
    if (store->type->schema)
        put_files(&json, store->type->schema);
    buffer_add_char(&json, '}');
    reply_json(&call->reply, &json);
}
