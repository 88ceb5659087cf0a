/* The node tree, with its transforms and the engine properties of Vulkan Schnee. */
#include "codecs/json/write.h"
#include "codecs/media/gltf/gltf.h"

/* Matrices are in columns, as in glTF. */
struct node {
    size_t parent;
    size_t mesh;
    float translation[3];
    float rotation[4];
    float scale[3];
    float local[16];
    float world[16];
    bool has_matrix;
    struct text engine;
};

typedef LIST(size_t) number_list;

static bool read_floats(const struct gltf *gltf, struct text node, const char *name, float *out,
                        size_t count)
{
    struct text value = json_member(node, text_of(name));
    return !value.data || json_read_floats(value, out, count) ||
           error_set(gltf->decoding->error, "%s must be %zu numbers", name, count);
}

static void compose(struct node *node)
{
    float x = node->rotation[0];
    float y = node->rotation[1];
    float z = node->rotation[2];
    float w = node->rotation[3];
    const float turn[3][3] = {
        { 1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w) },
        { 2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w) },
        { 2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y) }
    };
    for (size_t column = 0; column < 3; column++) {
        for (size_t row = 0; row < 3; row++)
            node->local[4 * column + row] = turn[column][row] * node->scale[column];
        node->local[12 + column] = node->translation[column];
    }
    node->local[15] = 1;
}

static bool read_node(const struct gltf *gltf, struct node *nodes, size_t number)
{
    struct text json = gltf->lists[GLTF_NODES].items[number];
    struct node *node = &nodes[number];
    if (!gltf_optional_index(gltf, json, "mesh", GLTF_MESHES, &node->mesh) ||
        !read_floats(gltf, json, "translation", node->translation, 3) ||
        !read_floats(gltf, json, "rotation", node->rotation, 4) ||
        !read_floats(gltf, json, "scale", node->scale, 3))
        return false;
    compose(node);
    node->has_matrix = MEMBER(json, "matrix").data != NULL;
    for (struct json_cursor child = json_enter(MEMBER(json, "children")); json_step(&child);) {
        size_t inner;
        if (!gltf_read_index(gltf, child.value, "a child", GLTF_NODES, &inner))
            return false;
        if (nodes[inner].parent != GLTF_NONE)
            return error_set(gltf->decoding->error, "its child %zu already has a parent", inner);
        nodes[inner].parent = number;
    }
    return read_floats(gltf, json, "matrix", node->local, 16);
}

static void place_node(struct node *node, const struct node *parent)
{
    memcpy(node->world, node->local, sizeof node->world);
    for (size_t cell = 0; parent && cell < 16; cell++) {
        node->world[cell] = 0;
        for (size_t i = 0; i < 4; i++)
            node->world[cell] += parent->world[4 * i + cell % 4] * node->local[cell / 4 * 4 + i];
    }
}

/* From the roots down, without the call stack. What is never reached is on a circle. */
static bool place_nodes(const struct gltf *gltf, struct node *nodes, size_t count)
{
    number_list order = { 0 };
    for (size_t i = 0; i < count; i++)
        if (nodes[i].parent == GLTF_NONE)
            list_add(&order, i);
    for (size_t i = 0; i < order.count; i++) {
        struct node *node = &nodes[order.items[i]];
        place_node(node, node->parent == GLTF_NONE ? NULL : &nodes[node->parent]);
        struct json_cursor child =
            json_enter(MEMBER(gltf->lists[GLTF_NODES].items[order.items[i]], "children"));
        for (size_t inner;
             json_step(&child) && gltf_read_index(gltf, child.value, "", GLTF_NODES, &inner);)
            list_add(&order, inner);
    }
    bool is_tree = order.count == count;
    list_clear(&order);
    return is_tree || error_set(gltf->decoding->error, "some nodes are their own ancestors");
}

static struct text engine_of(struct text holder)
{
    return gltf_extension(holder, "VULKAN_SCHNEE_engine_properties", "VulkanSchnee");
}

/* A node's own properties, or else its mesh's. Many nodes may share one large mesh. */
static void find_engine_properties(const struct gltf *gltf, struct node *nodes, size_t count)
{
    text_list of_meshes = { 0 };
    list_each (mesh, &gltf->lists[GLTF_MESHES])
        list_add(&of_meshes, engine_of(*mesh));
    for (size_t i = 0; i < count; i++) {
        nodes[i].engine = engine_of(gltf->lists[GLTF_NODES].items[i]);
        if (!nodes[i].engine.data && nodes[i].mesh < of_meshes.count)
            nodes[i].engine = of_meshes.items[nodes[i].mesh];
    }
    list_clear(&of_meshes);
}

/* The texture goes into `textures`, where the daemon looks for what to load. */
static bool put_lightmap(const struct gltf *gltf, struct buffer *facts, struct buffer *textures,
                         struct text engine, size_t number)
{
    struct text lightmap = MEMBER(engine, "lightmapProperties");
    struct text uri = MEMBER(lightmap, "lightmapPath");
    if (uri.length <= TEXT("\"\"").length || is_json_null(uri) ||
        json_text_is(MEMBER(MEMBER(engine, "lightingProperties"), "hasLightmaps"), 'f'))
        return true;
    char *path = gltf_resolve(gltf, uri);
    if (!path)
        return false;
    char *slot = sub_asset_name("lightmap", number);
    json_put_string(facts, "lightmap", slot);
    json_open(textures, slot, '{');
    json_put_string(textures, "path", path);
    gltf_put_member(textures, "uv_set", MEMBER(lightmap, "lightmapUvIndex"), "1");
    buffer_add_char(textures, '}');
    free(slot);
    free(path);
    return true;
}

static bool put_node(const struct gltf *gltf, struct buffer *facts, struct buffer *textures,
                     const struct node *node, size_t number)
{
    struct text json = gltf->lists[GLTF_NODES].items[number];
    struct text engine = node->engine;
    size_t start = facts->length;
    json_open(facts, NULL, '{');
    gltf_put_member(facts, "name", MEMBER(json, "name"), "null");
    if (node->parent != GLTF_NONE)
        json_put_integer(facts, "parent", (int64_t)node->parent);
    gltf_put_member(facts, "children", MEMBER(json, "children"), "[]");
    if (node->mesh != GLTF_NONE)
        sub_asset_put(facts, "mesh", "Mesh", node->mesh);
    if (!node->has_matrix) {
        json_put_floats(facts, "translation", node->translation, 3);
        json_put_floats(facts, "rotation", node->rotation, 4);
        json_put_floats(facts, "scale", node->scale, 3);
    }
    json_put_floats(facts, "matrix", node->local, 16);
    json_put_floats(facts, "world", node->world, 16);
    if (engine.data)
        json_put_json(facts, "engine", engine);
    bool ok = put_lightmap(gltf, facts, textures, engine, number);
    buffer_add_char(facts, '}');
    return ok && decoding_spend(gltf->decoding, 1, facts->length - start);
}

static bool put_roots(const struct gltf *gltf, struct buffer *facts)
{
    size_t scene;
    if (!gltf_optional_index(gltf, blob_text(gltf->document.json), "scene", GLTF_SCENES, &scene))
        return false;
    const text_list *scenes = &gltf->lists[GLTF_SCENES];
    scene = scene == GLTF_NONE ? 0 : scene;
    json_open(facts, "roots", '[');
    for (struct json_cursor root =
             json_enter(scenes->count ? MEMBER(scenes->items[scene], "nodes") : NO_TEXT);
         json_step(&root);) {
        size_t node;
        if (!gltf_read_index(gltf, root.value, "a node", GLTF_NODES, &node))
            return gltf_fail_in(gltf, GLTF_SCENES, scene);
        json_put_integer(facts, NULL, (int64_t)node);
    }
    buffer_add_char(facts, ']');
    return true;
}

bool gltf_put_nodes(const struct gltf *gltf, struct buffer *facts)
{
    size_t count = gltf->lists[GLTF_NODES].count;
    if (!decoding_spend(gltf->decoding, count, sizeof(struct node)))
        return false;
    struct node *nodes = xcalloc(count, sizeof *nodes);
    struct buffer textures = { 0 };
    bool ok = true;
    for (size_t i = 0; i < count; i++)
        nodes[i] =
            (struct node){ .parent = GLTF_NONE, .rotation = { 0, 0, 0, 1 }, .scale = { 1, 1, 1 } };
    for (size_t i = 0; ok && i < count; i++)
        ok = read_node(gltf, nodes, i) || gltf_fail_in(gltf, GLTF_NODES, i);
    ok = ok && place_nodes(gltf, nodes, count) && put_roots(gltf, facts);
    find_engine_properties(gltf, nodes, count);
    json_open(facts, "nodes", '[');
    for (size_t i = 0; ok && i < count; i++)
        ok = put_node(gltf, facts, &textures, &nodes[i], i) || gltf_fail_in(gltf, GLTF_NODES, i);
    buffer_add_char(facts, ']');
    json_open(facts, "textures", '{');
    buffer_add(facts, buffer_text(&textures));
    buffer_add_char(facts, '}');
    buffer_clear(&textures);
    free(nodes);
    return ok;
}
