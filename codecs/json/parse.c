#include "codecs/json/parse.h"

#include "codecs/json/write.h"

#include <jansson.h>
#include <stdalign.h>

/* A tree lives for one call, so its nodes come from an arena on the calling thread, and from the
 * heap only when that is full. The sanitizer cannot see inside an arena, so it gets none. */
#if defined __SANITIZE_ADDRESS__ || defined FUZZING
#define ARENA_BYTES 0
#else
#define ARENA_BYTES 65536
#endif

struct arena {
    size_t used;
    alignas(16) char bytes[ARENA_BYTES + 1];
};

static _Thread_local struct arena *thread_arena;

static void *arena_allocate(size_t size)
{
    struct arena *arena = thread_arena;
    size_t rounded = (size + 16) & ~(size_t)15;
    if (!arena || rounded > ARENA_BYTES - arena->used)
        return xmalloc(size);
    arena->used += rounded;
    return arena->bytes + arena->used - rounded;
}

static void arena_release(void *memory)
{
    struct arena *arena = thread_arena;
    if (!arena || (uintptr_t)memory - (uintptr_t)arena->bytes >= sizeof arena->bytes)
        free(memory);
}

/* Both are process-wide, and must be set before any thread starts. */
__attribute__((constructor)) static void set_up_jansson(void)
{
    json_set_alloc_funcs(arena_allocate, arena_release);
    json_object_seed(0);
}

static void write_tree(struct buffer *out, json_t *tree);

static void write_object(struct buffer *out, json_t *object)
{
    buffer_add_char(out, '{');
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        json_put(out, json_object_iter_key(at));
        write_tree(out, json_object_iter_value(at));
    }
    buffer_add_char(out, '}');
}

static void write_array(struct buffer *out, json_t *array)
{
    buffer_add_char(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_put(out, NULL);
        write_tree(out, json_array_get(array, i));
    }
    buffer_add_char(out, ']');
}

/* jansson's own writer prints 0.1 as 0.10000000000000001. */
static void write_tree(struct buffer *out, json_t *tree)
{
    switch (json_typeof(tree)) {
    case JSON_OBJECT:
        write_object(out, tree);
        break;
    case JSON_ARRAY:
        write_array(out, tree);
        break;
    case JSON_STRING:
        json_write_string(out, (struct text){ json_string_value(tree), json_string_length(tree) });
        break;
    case JSON_INTEGER:
        buffer_add_integer(out, json_integer_value(tree));
        break;
    case JSON_REAL:
        json_write_double(out, json_real_value(tree));
        break;
    case JSON_TRUE:
        buffer_add(out, TEXT("true"));
        break;
    case JSON_FALSE:
        buffer_add(out, TEXT("false"));
        break;
    case JSON_NULL:
        buffer_add(out, TEXT("null"));
        break;
    }
}

static enum json_parse_result classify(const json_error_t *failure)
{
    switch (json_error_code(failure)) {
    case json_error_duplicate_key:
        return JSON_HAS_DUPLICATES;
    case json_error_premature_end_of_input:
        return JSON_ENDS_EARLY;
    case json_error_end_of_input_expected:
        return JSON_GOES_ON;
    case json_error_numeric_overflow:
        return JSON_NUMBER_TOO_LARGE;
    case json_error_null_byte_in_key:
        return JSON_NUL_IN_NAME;
    default:
        return JSON_MALFORMED;
    }
}

enum json_parse_result json_canonicalize(struct text json, bool allow_duplicates,
                                         struct buffer *out, struct json_parse_error *error)
{
    struct arena arena;
    arena.used = 0;
    thread_arena = &arena;
    size_t flags =
        JSON_DECODE_ANY | JSON_ALLOW_NUL | (allow_duplicates ? 0 : JSON_REJECT_DUPLICATES);
    json_error_t failure;
    json_t *tree = json_loadb(json.data, json.length, flags, &failure);
    enum json_parse_result result = tree ? JSON_PARSED : classify(&failure);
    if (tree)
        write_tree(out, tree);
    else if (error)
        error->offset = (size_t)failure.position;
    json_decref(tree);
    thread_arena = NULL;
    return result;
}
