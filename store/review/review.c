#include "store/review/review.h"

#include "codecs/base/parallel.h"
#include "store/nearest.h"
#include "store/problems.h"
#include "store/review/run.h"
#include "store/sets.h"

enum {
    FILES_PER_BATCH = 16
};

struct review {
    struct change_set *changes;
    struct registry *next;
    struct table due;  /* New verdicts, still empty. */
    struct table gone; /* Old ones, whose files are no longer there. */
    LIST(struct verdict *) work;
    struct nearest nearest;
    struct buffer name;
};

/* What plugins keep in memory never reaches the game as a file. */
static bool is_judged(const struct registry *registry, const struct blob *pack)
{
    const struct pack_info *info = pack_order_find(registry->packs, blob_text(pack));
    return info && info->path && !pack_is_the_game(pack);
}

static void plan_again(struct review *review, const struct verdict *old)
{
    if (!table_find_like(&review->due, &old->item) && !table_find_like(&review->gone, &old->item))
        table_adopt(&review->due, verdict_new(old->source, old->document));
}

static void plan_removal(struct review *review, struct text file, const void *subject)
{
    const struct verdict *due = table_find(&review->due, file);
    const struct verdict *old = table_find(&review->next->verdicts, file);
    if (old && (old->source == subject || old->document == subject))
        table_put(&review->gone, old);
    if (due && (due->source == subject || due->document == subject))
        table_remove(&review->due, &due->item);
}

static void plan_files(struct review *review, const struct edits *edits)
{
    list_each (source, &edits->added)
        if ((*source)->file && is_judged(review->next, (*source)->pack))
            table_adopt(&review->due, verdict_new(*source, NULL));
    list_each (document, &edits->documents_added)
        if (is_judged(review->next, (*document)->pack))
            table_adopt(&review->due, verdict_new(NULL, *document));
    list_each (source, &edits->retired)
        if ((*source)->file)
            plan_removal(review, text_of((*source)->file), *source);
    list_each (document, &edits->documents_retired)
        plan_removal(review, (*document)->item.name, *document);
}

static void plan_users(struct review *review, const struct item *name)
{
    sorted_set_each (const struct verdict, user, sets_members(&review->next->needed_by, name))
        plan_again(review, user);
}

/* Each name once, since thousands of files may have looked at all the names of a store. */
static void note_name(struct review *review, struct table *changed, struct name name)
{
    review->name.length = 0;
    name_write(&review->name, name);
    if (!table_find(changed, buffer_text(&review->name)))
        table_add_name(changed, buffer_text(&review->name));
}

static void note_declarations(struct review *review, struct table *changed,
                              const document_list *documents)
{
    const struct table *before = &review->changes->before->declared;
    list_each (document, documents) {
        list_each (declaration, &(*document)->declarations) {
            const struct item *name = (*declaration)->name;
            table_put(changed, name);
            struct text file = (*declaration)->item.name;
            if (sorted_set_has(sets_members(before, name), file) !=
                sorted_set_has(sets_members(&review->next->declared, name), file))
                note_name(review, changed, (struct name){ .space = (*declaration)->space });
        }
    }
}

static void plan_dependants(struct review *review, const struct edits *edits)
{
    struct table changed = { 0 };
    list_each (change, &review->changes->all) {
        const struct asset_id *id = change->after->id;
        table_put(&changed, id);
        if (entry_is_defined(change->before) != entry_is_defined(change->after))
            note_name(review, &changed,
                      (struct name){ .store = review->next->stores[id->store].type });
    }
    note_declarations(review, &changed, &edits->documents_added);
    note_declarations(review, &changed, &edits->documents_retired);
    note_declarations(review, &changed, &review->changes->patches.documents);
    list_each (id, &review->changes->patches.targets)
        table_put(&changed, *id);
    table_each (const struct item, name, &changed)
        plan_users(review, name);
    table_clear(&changed);
}

static void plan(struct review *review, const struct edits *edits)
{
    const struct registry *before = review->changes->before;
    if (!review->next->rules->game_checks) {
        review->gone = table_share(&before->verdicts);
        return;
    }
    plan_files(review, edits);
    if (before->has_new_rules || !pack_orders_equal(before->packs, review->next->packs))
        table_each (const struct verdict, old, &before->verdicts)
            plan_again(review, old);
    else
        plan_dependants(review, edits);
}

static void judge_batch(void *context, size_t first, size_t end)
{
    struct review *review = context;
    for (size_t i = first; i < end; i++)
        checks_run(review->work.items[i], review->next, &review->nearest);
}

static void uninstall(struct registry *next, const struct verdict *old)
{
    list_each (need, &old->needs)
        sets_remove(&next->needed_by, *need, &old->item);
    problems_count(next, &old->problems, -1);
    table_remove(&next->with_findings, &old->item);
    table_remove(&next->verdicts, &old->item);
}

static void install(struct registry *next, struct verdict *verdict)
{
    list_each (need, &verdict->needs) {
        const struct item *shared = shared_ref(sets_add(&next->needed_by, *need, verdict));
        shared_unref(*need);
        *need = shared;
    }
    problems_count(next, &verdict->problems, 1);
    if (verdict->problems.count || verdict->near_misses.count)
        table_put(&next->with_findings, verdict);
    table_put(&next->verdicts, verdict);
}

static void view_findings(problem_view *view, const struct verdict *verdict)
{
    if (!verdict)
        return;
    problems_view(view, &verdict->problems);
    problems_view(view, &verdict->near_misses);
}

/* Either may be NULL. */
static void replace(struct review *review, const struct verdict *old, struct verdict *verdict)
{
    problem_view before = { 0 };
    problem_view after = { 0 };
    view_findings(&before, old);
    view_findings(&after, verdict);
    problem_view *news = &review->changes->new_problems;
    size_t known = news->count;
    problems_add_news(news, &before, &after);
    if (news->count > known || before.count != after.count)
        review->changes->is_visible = true;
    list_clear(&before);
    list_clear(&after);
    if (old)
        uninstall(review->next, old);
    if (verdict)
        install(review->next, verdict);
}

static int compare_identity(const void *a, const void *b)
{
    const struct problem *left = *(const struct problem *const *)a;
    const struct problem *right = *(const struct problem *const *)b;
    int order = problem_compare(left, right);
    return order ? order : COMPARE((uintptr_t)left, (uintptr_t)right);
}

/* A near miss may be new along with the problem that it stands in for. */
static void finish_news(struct change_set *changes)
{
    problem_view *news = &changes->new_problems;
    problems_prepare(news, changes->next);
    list_sort(news, compare_identity);
    size_t kept = 0;
    list_each (problem, news)
        if (!kept || news->items[kept - 1] != *problem)
            news->items[kept++] = *problem;
    news->count = kept;
}

void review_changes(struct change_set *changes, const struct edits *edits)
{
    struct review review = { .changes = changes, .next = changes->next };
    bool was_visible = changes->is_visible;
    plan(&review, edits);
    table_each (struct verdict, verdict, &review.due)
        list_add(&review.work, verdict);
    nearest_init(&review.nearest, review.next);
    parallel_for_batches(review.work.count, FILES_PER_BATCH, judge_batch, &review);
    nearest_clear(&review.nearest);

    table_each (const struct verdict, old, &review.gone)
        if (!table_find_like(&review.due, &old->item))
            replace(&review, old, NULL);
    list_each (verdict, &review.work)
        replace(&review, table_find_like(&changes->before->verdicts, &(*verdict)->item), *verdict);
    if (review.work.count || review.next->rules->muted.count)
        finish_news(changes);
    if (changes->before->has_new_rules)
        problems_recount(review.next);
    review.next->generation += changes->is_visible && !was_visible;
    list_clear(&review.work);
    table_clear(&review.due);
    table_clear(&review.gone);
    buffer_clear(&review.name);
}
