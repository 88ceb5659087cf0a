#include "store/history/problem_record.h"

static const size_t optional_strings[] = {
    offsetof(struct problem, address),    offsetof(struct problem, field),
    offsetof(struct problem, wanted),     offsetof(struct problem, wanted_store),
    offsetof(struct problem, suggestion),
};

static char **string_at(struct problem *problem, size_t number)
{
    return (char **)((char *)problem + optional_strings[number]);
}

void record_put_problems(struct buffer *record, const problem_list *problems, size_t count,
                         bool are_of_one_file)
{
    for (size_t at = 0; at < count; at++) {
        struct problem *problem = problems->items[at];
        record_put_string(record, problem_kinds[problem->code].name);
        record_put_string(record, problem->message);
        record_put_string(record, are_of_one_file ? NULL : problem->pack);
        record_put_string(record, are_of_one_file ? NULL : problem->file);
        record_put_number(record, problem->position.line);
        record_put_number(record, problem->position.column);
        record_put_number(record, problem->severity);
        record_put_number(record, problem->excused);
        record_put_number(record, problem->is_near_miss);
        record_put_number(record, problem->only_reports);
        for (size_t i = 0; i < COUNT_OF(optional_strings); i++)
            record_put_string(record, *string_at(problem, i));
    }
}

static enum problem_code take_code(struct record *record)
{
    struct text name = record_take_text(record);
    for (int code = 0; code < PROBLEM_CODE_COUNT; code++)
        if (text_equal(name, text_of(problem_kinds[code].name)))
            return (enum problem_code)code;
    record->is_broken = true;
    return PROBLEM_SYNTAX;
}

static struct problem *take_problem(struct record *record, const struct place *file)
{
    struct problem *problem = problem_new(take_code(record), (struct place){ 0 }, "%s", "");
    string_replace(&problem->message, record_need_string(record));
    problem->pack = record_take_string(record);
    problem->file = record_take_string(record);
    if (file) {
        string_replace(&problem->pack, xstrdup(file->pack));
        string_replace(&problem->file, xstrdup(file->file));
    }
    problem->position.line = (uint32_t)record_take_number(record, UINT32_MAX);
    problem->position.column = (uint32_t)record_take_number(record, UINT32_MAX);
    problem->severity = (enum severity)record_take_number(record, SEVERITY_ERROR);
    problem->excused = record_take_bool(record);
    problem->is_near_miss = record_take_bool(record);
    problem->only_reports = record_take_bool(record);
    for (size_t i = 0; i < COUNT_OF(optional_strings); i++)
        *string_at(problem, i) = record_take_string(record);
    return problem;
}

problem_list record_take_problems(struct record *record, const struct place *file)
{
    problem_list problems = { 0 };
    while (record_goes_on(record))
        list_add(&problems, take_problem(record, file));
    return problems;
}
