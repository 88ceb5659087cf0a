#include "store/problems.h"

#include "codecs/base/glob.h"
#include "store/verdict.h"

/* A pattern may start at any step of the file's path, and one that names a folder covers it. */
static bool pattern_covers(const char *pattern, struct text file)
{
    for (struct text rest = file; rest.data; text_cut(&rest, '/'))
        for (struct text below = rest; below.data;) {
            struct text step = text_cut(&below, '/');
            if (glob_match(text_of(pattern), text_between(rest.data, text_end(step))))
                return true;
        }
    return false;
}

static bool is_muted(const struct ruleset *rules, const struct problem *problem)
{
    list_each (muted, &rules->muted)
        if (muted->code == problem->code &&
            (!muted->path || pattern_covers(muted->path, text_of(problem->file))))
            return true;
    return false;
}

void problems_view(problem_view *view, const problem_list *problems)
{
    list_each (problem, problems)
        list_add(view, *problem);
}

int problems_compare_subjects(const void *a, const void *b)
{
    const struct problem *left = *(const struct problem *const *)a;
    const struct problem *right = *(const struct problem *const *)b;
    int order = COMPARE(left->position.line, right->position.line);
    order = order ? order : COMPARE(left->position.column, right->position.column);
    order = order ? order : COMPARE(left->code, right->code);
    order = order ? order : text_compare(text_of(left->address), text_of(right->address));
    return order ? order : text_compare(text_of(left->wanted), text_of(right->wanted));
}

const struct problem *problem_as_reported(const struct registry *registry,
                                          const struct problem *problem)
{
    const struct verdict *verdict =
        problem->wanted ? table_find(&registry->with_findings, text_of(problem->file)) : NULL;
    const struct problem *const *found =
        verdict && verdict->near_misses.count
            ? bsearch(&problem, verdict->near_misses.items, verdict->near_misses.count,
                      sizeof(const struct problem *), problems_compare_subjects)
            : NULL;
    return found ? *found : problem;
}

void problems_prepare(problem_view *view, const struct registry *registry)
{
    size_t kept = 0;
    list_each (problem, view)
        if (!is_muted(registry->rules, *problem))
            view->items[kept++] = problem_as_reported(registry, *problem);
    view->count = kept;
}

size_t problems_list_all(problem_view *view, const struct registry *registry)
{
    problems_view(view, &registry->pack_problems);
    table_each (const struct entry, entry, &registry->with_problems)
        for (uint32_t i = 0; i < entry->layer_count; i++)
            problems_view(view, layer_problems(&entry->layers[i]));
    table_each (const struct verdict, verdict, &registry->with_findings)
        problems_view(view, &verdict->problems);
    size_t count = view->count;
    problems_prepare(view, registry);
    return count - view->count;
}

static int compare_substance(const void *a, const void *b)
{
    return problem_compare_substance(*(const struct problem *const *)a,
                                     *(const struct problem *const *)b);
}

void problems_add_news(problem_view *news, problem_view *before, const problem_view *after)
{
    list_sort(before, compare_substance);
    list_each (problem, after)
        if (!before->count || !bsearch(problem, before->items, before->count,
                                       sizeof(const struct problem *), compare_substance))
            list_add(news, *problem);
}

void problems_count(struct registry *registry, const problem_list *problems, int change)
{
    list_each (problem, problems)
        if (!is_muted(registry->rules, *problem))
            registry->problem_counts[(*problem)->severity] += (size_t)change;
}

void problems_recount(struct registry *registry)
{
    problem_view all = { 0 };
    problems_list_all(&all, registry);
    memset(registry->problem_counts, 0, sizeof registry->problem_counts);
    list_each (problem, &all)
        registry->problem_counts[(*problem)->severity]++;
    list_clear(&all);
}
