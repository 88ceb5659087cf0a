#include "packs/copies.h"

#include "codecs/base/hash.h"
#include "codecs/json/compare.h"
#include "packs/pack.h"

enum {
    MOST_COMPARED_BYTES = 64 << 20
};

struct search {
    struct table found;
    struct file_copy in; /* Its pack. */
    struct buffer path;
    struct buffer key;
};

static void file_copies_clear(void *object)
{
    struct file_copies *file = object;
    list_each (copy, &file->copies)
        free(copy->path);
    list_clear(&file->copies);
    free(file->address);
}

static void add_copy(struct search *search, const struct node *node, const char *prefix,
                     struct name name)
{
    search->key.length = 0;
    buffer_add_string(&search->key, prefix);
    if (name_minds_case(name.space))
        buffer_add(&search->key, name.text);
    else
        name_write(&search->key, name);
    struct text key = buffer_text(&search->key);
    struct file_copies *file = table_find(&search->found, key);
    if (!file) {
        file = table_adopt(&search->found, item_new(sizeof *file, key, file_copies_clear));
        file->address = xformat("%s%.*s", prefix, (int)name.text.length, name.text.data);
    }
    struct file_copy copy = search->in;
    copy.node = node;
    copy.path = text_copy(buffer_text(&search->path));
    list_add(&file->copies, copy);
}

/* Each pack's patches are applied, and the game takes a .hash for no asset. */
static bool replaces_others(const struct node *node)
{
    enum document_kind kind = node->document ? node->document->kind : DOCUMENT_OTHER;
    return node->kind == NODE_COMMON && kind != DOCUMENT_PATCH && kind != DOCUMENT_BATCH &&
           kind != DOCUMENT_VARS && !text_ends_with(node->item.name, TEXT(".hash"));
}

static void search_below(struct search *search, const struct node *folder)
{
    size_t length = search->path.length;
    table_each (const struct node, node, &folder->children) {
        search->path.length = length;
        buffer_add_string(&search->path, length ? "/" : "");
        buffer_add(&search->path, node->item.name);
        if (node->kind == NODE_FOLDER) {
            search_below(search, node);
        } else if (replaces_others(node)) {
            struct text below = buffer_text(&search->path);
            text_cut(&below, '/');
            add_copy(search, node, COMMON_FOLDER,
                     (struct name){ .space = NAME_PATH, .text = below });
        } else if (node->document) {
            list_each (declared, &node->document->declarations)
                if ((*declared)->space == NAME_ROLE)
                    add_copy(search, node, ROLE_STORE ":",
                             (struct name){ .space = NAME_ROLE,
                                            .text = text_of((*declared)->spelling) });
        }
    }
    search->path.length = length;
}

static int compare_copies(const void *a, const void *b)
{
    const struct file_copy *one = a;
    const struct file_copy *other = b;
    int by_rank = COMPARE(one->info->rank, other->info->rank);
    return by_rank ? by_rank : strcmp(one->path, other->path);
}

void file_copies_find(file_copies_list *out, const struct inventory *inventory,
                      const struct pack_order *packs)
{
    struct search search = { 0 };
    list_each (info, &packs->packs) {
        const struct pack *pack =
            (*info)->path ? table_find(&inventory->packs, text_of((*info)->path)) : NULL;
        search.in = (struct file_copy){ .info = *info, .pack = pack };
        if (pack && pack->root)
            search_below(&search, pack->root);
    }
    table_each (struct file_copies, file, &search.found) {
        list_sort(&file->copies, compare_copies);
        if (file->copies.count > 1)
            list_add(out, shared_ref(file));
    }
    list_sort(out, item_compare);
    table_clear(&search.found);
    buffer_clear(&search.path);
    buffer_clear(&search.key);
}

bool file_copy_digest(struct common_reader *reader, const struct file_copy *copy, uint64_t *digest)
{
    struct text role =
        copy->node->kind == NODE_COMMON ? NO_TEXT : document_json(copy->node->document);
    if (role.data) {
        *digest = json_hash(role);
        return true;
    }
    struct common_read read = { .max_bytes = MOST_COMPARED_BYTES, .is_prefix = true };
    struct buffer bytes = { 0 };
    struct error unused = { 0 };
    bool ok = !common_read_in(reader, copy->pack, text_of(copy->path), &read, &bytes, &unused);
    *digest = hash_text(buffer_text(&bytes), 0);
    buffer_clear(&bytes);
    error_clear(&unused);
    return ok;
}
