#include "codecs/game/decoder_report.h"

struct problem *decoder_report(struct document *document, enum problem_code code,
                               struct position position, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct problem *problem =
        problem_vnew(code, document_place(document, position), format, arguments);
    va_end(arguments);
    problem->only_reports = true;
    list_add(&document->problems, problem);
    return problem;
}
