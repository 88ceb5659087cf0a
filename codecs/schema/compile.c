#include "codecs/json/members.h"
#include "codecs/json/scan.h"
#include "codecs/json/steps.h"
#include "codecs/json/write.h"
#include "codecs/schema/document.h"
#include "codecs/schema/drafts.h"
#include "codecs/schema/keywords.h"
#include "codecs/schema/pattern.h"
#include "codecs/schema/uri.h"

enum {
    MAX_DOCUMENTS = 256,
};

struct schema_cache {
    struct shared shared;
    struct table schemas;     /* By path. */
    struct schema_pool *pool; /* That of the last, which keeps it. */
};

struct cached_schema {
    struct item item;
    struct schema *schema;
};

struct compiler {
    struct schema_pool *pool;
    size_t document_count;
    /* The pool has something that this schema, by itself, might read in another way. */
    bool is_at_odds;
    struct table roots; /* Of the files that references have named, by base and address. */
    const struct schema_source *source;
    LIST(struct schema_node *) nodes; /* In the order of their making, to be linked. */
    struct table sorted_objects;
    json_entry_list members;
    struct error *error;
};

/* An object that a reference has led through. Thousands may lead through one $defs. */
struct sorted_object {
    struct item item; /* By its address. */
    struct json_members members;
};

static void node_clear(void *object)
{
    struct schema_node *node = object;
    list_each (keyword, &node->keywords) {
        list_each (branch, &keyword->branches)
            pcre2_code_free(branch->pattern);
        list_clear(&keyword->branches);
        list_clear(&keyword->by_name);
        list_clear(&keyword->choices);
    }
    list_clear(&node->keywords);
}

static void resource_clear(void *object)
{
    table_clear(&((struct schema_resource *)object)->anchors);
}

static void pool_clear(void *object)
{
    struct schema_pool *pool = object;
    table_clear(&pool->nodes);
    table_clear(&pool->resources);
    list_each (document, &pool->documents) {
        free((*document)->name);
        free((*document)->uri);
        json_document_clear(&(*document)->json);
        free(*document);
    }
    list_clear(&pool->documents);
    pcre2_match_context_free(pool->match_limits);
}

bool node_place_error(const struct schema_node *node, const char *at, struct error *error)
{
    struct position position = json_locate(&node->document->json, &(struct json_mark){ 0 }, at);
    return error_set(error, "%s:%u:%u: %s", node->document->name, position.line, position.column,
                     error->message);
}

static bool fail_at(const struct compiler *compiler, const struct schema_node *node, const char *at)
{
    return node_place_error(node, at, compiler->error);
}

static bool is_of_another_schema(const struct compiler *compiler, const struct schema_node *node)
{
    return node->document->owner != compiler->pool->schema_count;
}

/* NULL for an unknown one. `draft` is the one that it would follow if it were read now. */
static const struct schema_node *find_root(struct compiler *compiler, const char *uri,
                                           enum draft draft)
{
    const struct schema_resource *resource =
        uri ? table_find(&compiler->pool->resources, text_of(uri)) : NULL;
    const struct schema_node *root = resource ? resource->root : NULL;
    if (root && is_of_another_schema(compiler, root) &&
        (strcmp(uri, root->document->uri) != 0 ||
         (!root->draft_is_declared && root->draft != draft)))
        compiler->is_at_odds = true;
    return root;
}

static struct schema_resource *add_resource(struct compiler *compiler, const char *uri,
                                            const struct schema_node *root)
{
    struct schema_resource *resource = table_find(&compiler->pool->resources, text_of(uri));
    if (resource) {
        compiler->is_at_odds =
            compiler->is_at_odds || is_of_another_schema(compiler, resource->root);
        return resource;
    }
    resource = item_new(sizeof *resource, text_of(uri), resource_clear);
    resource->root = root;
    return table_adopt(&compiler->pool->resources, resource);
}

static void add_anchor(struct schema_node *node, struct text name, bool is_dynamic)
{
    struct anchor *anchor = item_new(sizeof *anchor, name, NULL);
    anchor->node = node;
    anchor->is_dynamic = is_dynamic;
    table_adopt(&node->resource->anchors, anchor);
}

/* `fragment` is that of its $id. */
static void add_anchors(struct schema_node *node, struct text fragment)
{
    struct text plain = json_member(node->body, TEXT("$anchor"));
    struct text dynamic = json_member(node->body, TEXT("$dynamicAnchor"));
    if (fragment.length && node->draft <= DRAFT_7)
        add_anchor(node, fragment, false);
    if (is_json_string(plain))
        add_anchor(node, json_unquote(plain), false);
    if (is_json_string(dynamic))
        add_anchor(node, json_unquote(dynamic), true);
    if (node->draft == DRAFT_2019 && node == node->resource->root &&
        json_text_is(json_member(node->body, TEXT("$recursiveAnchor")), 't'))
        add_anchor(node, RECURSIVE_ANCHOR, true);
}

static bool identify(struct compiler *compiler, struct schema_node *node)
{
    struct text dialect = json_member(node->body, TEXT("$schema"));
    node->draft = draft_named(dialect, node->draft);
    node->draft_is_declared = node->draft_is_declared || dialect.data;
    if (node->draft == DRAFT_TOO_OLD)
        return error_set(compiler->error, "%.*s is not supported; use a draft from 4 to 2020-12",
                         TEXT_SHOWN(dialect)) ||
               fail_at(compiler, node, dialect.data);
    struct text id = draft_find_id(node);
    struct text rest = is_json_string(id) ? json_unquote(id) : NO_TEXT;
    if (!node->resource)
        node->resource = add_resource(compiler, node->document->uri, node);
    if (rest.data) {
        char *uri = uri_resolve(node->resource->item.name.data, text_cut(&rest, '#'));
        if (!uri)
            return error_set(compiler->error, "$id is not a URI") ||
                   fail_at(compiler, node, id.data);
        node->resource = add_resource(compiler, uri, node);
        free(uri);
    }
    add_anchors(node, rest);
    return true;
}

static const struct schema_node *compile_node(struct compiler *compiler, struct text body,
                                              const struct schema_node *outer);

static bool add_branch(struct compiler *compiler, const struct schema_node *node,
                       struct keyword *keyword, struct text name, struct text body)
{
    struct branch branch = { .name = name };
    if (body.data && !(branch.node = compile_node(compiler, body, node)))
        return false;
    bool is_pattern =
        keyword->kind == KEYWORD_PATTERN || keyword->kind == KEYWORD_PATTERN_PROPERTIES;
    if (is_pattern && !(branch.pattern = pattern_compile(name, compiler->error)))
        return fail_at(compiler, node, name.data - 1);
    list_add(&keyword->branches, branch);
    return true;
}

static bool compile_keyword(struct compiler *compiler, const struct schema_node *node,
                            struct keyword *keyword)
{
    const struct keyword_form *form = keyword->form;
    const char *wanted = keyword_misfit(form->shape, keyword->value);
    bool is_tuple = form == &keyword_forms[KEYWORD_ITEMS] && is_json_array(keyword->value);
    if (wanted)
        return error_set(compiler->error, "%s must be %s%s", form->name, wanted,
                         is_tuple ? "; for a list, write prefixItems, or declare draft 7 in $schema"
                                  : "") ||
               fail_at(compiler, node, keyword->value.data);
    if (keyword->kind == KEYWORD_PATTERN)
        return add_branch(compiler, node, keyword, json_unquote(keyword->value), NO_TEXT);
    if (form->shape == SHAPE_SCHEMA)
        return add_branch(compiler, node, keyword, NO_TEXT, keyword->value);
    bool has_schemas = form->shape == SHAPE_SCHEMA_LIST || form->shape == SHAPE_SCHEMA_MAP ||
                       keyword->kind == KEYWORD_DEPENDENT_SCHEMAS;
    for (struct json_cursor part = json_enter(keyword->value); has_schemas && json_step(&part);)
        if (!is_json_array(part.value) &&
            !add_branch(compiler, node, keyword, part.name, part.value))
            return false;
    keyword_index(keyword);
    return true;
}

static const struct schema_node *compile_node(struct compiler *compiler, struct text body,
                                              const struct schema_node *outer)
{
    struct text key = { (const char *)&body.data, sizeof body.data };
    struct schema_node *node = table_find(&compiler->pool->nodes, key);
    if (node)
        return node;
    node = table_adopt(&compiler->pool->nodes, item_new(sizeof *node, key, node_clear));
    node->body = body;
    node->default_value = json_member(body, TEXT("default"));
    node->document = outer->document;
    node->resource = outer->resource;
    node->draft = outer->draft;
    node->draft_is_declared = outer->draft_is_declared;
    list_add(&compiler->nodes, node);
    if (!identify(compiler, node) || compiler->is_at_odds)
        return NULL;
    draft_list_keywords(node);
    list_each (keyword, &node->keywords)
        if (!compile_keyword(compiler, node, keyword))
            return NULL;
    return node;
}

/* `draft` applies unless it declares its own. */
static const struct schema_node *compile_document(struct compiler *compiler, const char *name,
                                                  const char *uri, struct text bytes,
                                                  enum draft draft)
{
    struct schema_document *document = xcalloc(1, sizeof *document);
    document->name = xstrdup(name);
    document->uri = xstrdup(uri);
    document->owner = compiler->pool->schema_count;
    list_add(&compiler->pool->documents, document);
    compiler->document_count++;
    if (schema_document_decode(name, bytes, &document->json, compiler->error) &&
        keyword_misfit(SHAPE_SCHEMA, blob_text(document->json.json)))
        error_set(compiler->error, "%s:1:1: a schema must be an object, true or false", name);
    return compiler->error->message
               ? NULL
               : compile_node(compiler, blob_text(document->json.json),
                              &(struct schema_node){ .document = document, .draft = draft });
}

/* A schema whose $id is on the web still finds its neighbours on disk. NULL without an error if
 * there is no such file. */
static const struct schema_node *load_beside(struct compiler *compiler,
                                             const struct schema_node *from, struct text reference)
{
    char *uri = uri_resolve(from->document->uri, reference);
    char *path = uri ? uri_to_path(uri) : NULL;
    const struct schema_node *root = find_root(compiler, uri, from->draft);
    struct buffer bytes = { 0 };
    if (!root && path && compiler->source->load && compiler->document_count < MAX_DOCUMENTS &&
        compiler->source->load(compiler->source->context, path, &bytes) == 0)
        root = compile_document(compiler, path, uri, buffer_text(&bytes), from->draft);
    buffer_clear(&bytes);
    free(path);
    free(uri);
    return root;
}

static struct text find_member(struct compiler *compiler, struct text object, struct text name)
{
    if (!is_json_object(object))
        return NO_TEXT;
    struct text key = { (const char *)&object.data, sizeof object.data };
    struct sorted_object *sorted = table_find(&compiler->sorted_objects, key);
    if (!sorted) {
        sorted = table_adopt(&compiler->sorted_objects, item_new(sizeof *sorted, key, NULL));
        sorted->members = json_members_push(&compiler->members, object);
    }
    return json_members_value(sorted->members, name);
}

static struct text follow_token(struct compiler *compiler, struct text value, struct text token)
{
    struct buffer name = { 0 };
    for (size_t i = 0; i < token.length; i++) {
        bool is_escape = token.data[i] == '~' && i + 1 < token.length;
        buffer_add_char(&name, (char)(!is_escape               ? token.data[i]
                                      : token.data[++i] == '1' ? '/'
                                                               : '~'));
    }
    struct buffer escaped = { 0 };
    json_escape(&escaped, buffer_text(&name));
    int64_t index;
    bool is_index = is_json_array(value) && text_to_integer(token, &index);
    value = is_index ? json_follow_step(value, (struct path_step){ .index = (size_t)index })
                     : find_member(compiler, value, buffer_text(&escaped));
    buffer_clear(&name);
    buffer_clear(&escaped);
    return value;
}

static void find_fragment(struct compiler *compiler, const struct schema_node *root,
                          struct text fragment, struct branch *target)
{
    if (fragment.length && fragment.data[0] != '/') {
        const struct anchor *anchor = table_find(&root->resource->anchors, fragment);
        target->node = anchor ? anchor->node : NULL;
        target->name = anchor && anchor->is_dynamic ? anchor->item.name : NO_TEXT;
        return;
    }
    struct text body = root->body;
    for (text_cut(&fragment, '/'); fragment.data && body.data;)
        body = follow_token(compiler, body, text_cut(&fragment, '/'));
    if (body.data && !keyword_misfit(SHAPE_SCHEMA, body))
        target->node = compile_node(compiler, body, root);
}

/* Thousands of references may name one file, and resolving a URI is slow. */
static const struct schema_node *find_file(struct compiler *compiler,
                                           const struct schema_node *node, struct text address)
{
    struct buffer key = { 0 };
    buffer_add(&key, (struct text){ (const char *)&node->resource, sizeof(void *) });
    buffer_add(&key, address);
    const struct schema_node *root = table_get_pointer(&compiler->roots, buffer_text(&key));
    if (!root) {
        char *uri = uri_resolve(node->resource->item.name.data, address);
        root = find_root(compiler, uri, node->draft);
        if (root)
            table_set_pointer(&compiler->roots, buffer_text(&key), (void *)root);
        else
            root = load_beside(compiler, node, address);
        free(uri);
    }
    buffer_clear(&key);
    return root;
}

static bool link_reference(struct compiler *compiler, const struct schema_node *node,
                           struct keyword *keyword)
{
    char *reference = json_string_copy(keyword->value);
    struct text rest = text_of(reference);
    struct text address = text_cut(&rest, '#');
    char *fragment = uri_unescape(rest);
    const struct schema_node *root = find_file(compiler, node, address);
    compiler->pool->has_dynamic_references =
        compiler->pool->has_dynamic_references || keyword->kind == KEYWORD_DYNAMIC_REF;
    struct branch target = { 0 };
    if (root)
        find_fragment(compiler, root, text_of(fragment), &target);
    if (target.node && keyword->kind == KEYWORD_DYNAMIC_REF && node->draft == DRAFT_2019 &&
        table_find(&target.node->resource->anchors, RECURSIVE_ANCHOR))
        target.name = RECURSIVE_ANCHOR;
    if (target.node) {
        list_add(&keyword->branches, target);
    } else if (!compiler->error->message) {
        error_set(compiler->error, "cannot find \"%s\"%s", reference,
                  root ? ""
                       : "; it must be in this schema or a local file, since nothing is fetched");
        fail_at(compiler, node, keyword->value.data);
    }
    free(reference);
    free(fragment);
    return target.node != NULL;
}

static void schema_clear(void *object)
{
    shared_unref(((struct schema *)object)->pool);
}

/* After a failure the pool is fit only for the schemas that it had. */
static struct schema *compile_into(struct schema_pool *pool, const struct schema_source *source,
                                   struct error *error)
{
    struct compiler compiler = { .pool = pool, .source = source, .error = error };
    char *uri = uri_from_path(source->path);
    const struct schema_node *root = find_root(&compiler, uri, DRAFT_2020);
    if (!root)
        root = compile_document(&compiler, source->name, uri, source->bytes, DRAFT_2020);
    bool ok = root && !compiler.is_at_odds;
    /* Linking may load more, so the list grows while it is walked. */
    for (size_t i = 0; ok && i < compiler.nodes.count; i++) {
        struct schema_node *node = compiler.nodes.items[i];
        list_each (keyword, &node->keywords)
            if (ok && (keyword->kind == KEYWORD_REF || keyword->kind == KEYWORD_DYNAMIC_REF))
                ok = link_reference(&compiler, node, keyword) && !compiler.is_at_odds;
    }
    list_clear(&compiler.nodes);
    list_clear(&compiler.members);
    table_clear(&compiler.sorted_objects);
    table_clear(&compiler.roots);
    free(uri);
    if (!ok)
        return NULL;
    struct schema *schema = shared_new(sizeof *schema, schema_clear);
    schema->root = root;
    schema->pool = shared_ref(pool);
    pool->schema_count++;
    return schema;
}

static struct schema *compile_alone(const struct schema_source *source, struct error *error)
{
    struct schema_pool *pool = shared_new(sizeof *pool, pool_clear);
    pool->match_limits = pattern_limits_new();
    struct schema *schema = compile_into(pool, source, error);
    shared_unref(pool);
    return schema;
}

static void cached_schema_clear(void *object)
{
    shared_unref(((struct cached_schema *)object)->schema);
}

static void cache_clear(void *object)
{
    table_clear(&((struct schema_cache *)object)->schemas);
}

struct schema_cache *schema_cache_new(void)
{
    return shared_new(sizeof(struct schema_cache), cache_clear);
}

struct schema *schema_compile(const struct schema_source *source, struct error *error)
{
    struct schema_cache *cache = source->cache;
    if (!cache)
        return compile_alone(source, error);
    struct cached_schema *cached = table_find(&cache->schemas, text_of(source->path));
    if (cached)
        return shared_ref(cached->schema);
    /* Whatever goes wrong among others' files is tried again without them. */
    struct error ignored = { 0 };
    struct schema *schema = cache->pool ? compile_into(cache->pool, source, &ignored) : NULL;
    error_clear(&ignored);
    schema = schema ? schema : compile_alone(source, error);
    cache->pool = schema ? (struct schema_pool *)schema->pool : NULL;
    if (schema) {
        cached = item_new(sizeof *cached, text_of(source->path), cached_schema_clear);
        cached->schema = shared_ref(schema);
        table_adopt(&cache->schemas, cached);
    }
    return schema;
}

struct text schema_text(const struct schema *schema)
{
    return schema->root->body;
}
