#include "codecs/asset/edits.h"

void edits_clear(struct edits *edits)
{
    shared_list_clear(&edits->added);
    shared_list_clear(&edits->retired);
    shared_list_clear(&edits->to_pack);
    string_list_clear(&edits->files_added);
    string_list_clear(&edits->files_removed);
    string_list_clear(&edits->files_changed);
    shared_list_clear(&edits->documents_added);
    shared_list_clear(&edits->documents_retired);
    edits->documents_read_again = 0;
    shared_unref(edits->packs);
    edits->packs = NULL;
    shared_list_clear(&edits->problems);
}

bool edits_have_news(const struct edits *edits)
{
    return edits->added.count || edits->retired.count || edits->files_added.count ||
           edits->files_removed.count ||
           edits->documents_added.count + edits->documents_retired.count >
               2 * edits->documents_read_again;
}

bool edits_change_files(const struct edits *edits)
{
    return edits_have_news(edits) || edits->documents_read_again;
}

#define append_shared(list, more) \
    list_each (item, more)        \
    list_add(list, shared_ref(*item))

void edits_append(struct edits *edits, const struct edits *more)
{
    append_shared(&edits->added, &more->added);
    append_shared(&edits->retired, &more->retired);
    append_shared(&edits->documents_added, &more->documents_added);
    append_shared(&edits->documents_retired, &more->documents_retired);
    string_list_append(&edits->files_added, &more->files_added);
    string_list_append(&edits->files_removed, &more->files_removed);
}

void edits_append_reverse(struct edits *edits, const struct edits *more)
{
    edits_append(edits, &(struct edits){ .added = more->retired,
                                         .retired = more->added,
                                         .files_added = more->files_removed,
                                         .files_removed = more->files_added,
                                         .documents_added = more->documents_retired,
                                         .documents_retired = more->documents_added });
}

/* Each item of one list cancels one equal item of the other. */
#define cancel(a, b, compare, release)                                                           \
    do {                                                                                         \
        if (!(a)->count || !(b)->count)                                                          \
            break;                                                                               \
        list_sort(a, compare);                                                                   \
        list_sort(b, compare);                                                                   \
        size_t at[2] = { 0 };                                                                    \
        size_t kept[2] = { 0 };                                                                  \
        while (at[0] < (a)->count || at[1] < (b)->count) {                                       \
            int order = at[0] == (a)->count   ? 1                                                \
                        : at[1] == (b)->count ? -1                                               \
                                              : compare(&(a)->items[at[0]], &(b)->items[at[1]]); \
            if (order < 0) {                                                                     \
                (a)->items[kept[0]++] = (a)->items[at[0]++];                                     \
            } else if (order > 0) {                                                              \
                (b)->items[kept[1]++] = (b)->items[at[1]++];                                     \
            } else {                                                                             \
                release((a)->items[at[0]++]);                                                    \
                release((b)->items[at[1]++]);                                                    \
            }                                                                                    \
        }                                                                                        \
        (a)->count = kept[0];                                                                    \
        (b)->count = kept[1];                                                                    \
    } while (0)

void edits_compact(struct edits *edits)
{
    cancel(&edits->added, &edits->retired, compare_pointers, shared_unref);
    cancel(&edits->documents_added, &edits->documents_retired, compare_pointers, shared_unref);
    cancel(&edits->files_added, &edits->files_removed, compare_strings, free);
}

bool path_is_common(struct text path)
{
    return text_is(text_cut(&path, '/'), "Common") && path.data;
}

void list_common_paths(string_list *paths, const struct ruleset *rules, struct text path)
{
    if (!path_is_common(path))
        return;
    text_cut(&path, '/');
    list_add(paths, text_copy(path));
    list_file_aliases(paths, rules, path);
}

void list_file_aliases(string_list *paths, const struct ruleset *rules, struct text path)
{
    list_each (alias, &rules->file_aliases)
        if (text_ends_with(path, text_of(alias->ending)))
            list_add(paths, xformat("%.*s%s", (int)(path.length - strlen(alias->ending)), path.data,
                                    alias->stands_for));
}
