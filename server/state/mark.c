#include "server/state/mark.h"

#include "packs/disk/files.h"
#include "server/os/log.h"
#include "store/history/history.h"

#include <errno.h>

#define HEADER "assetd history mark, format 1"

static bool take_number(struct text *rest, const char *label, uint64_t *out)
{
    struct text line = text_trim(text_cut(rest, '\n'));
    int64_t number = 0;
    bool ok = text_equal(text_cut(&line, ' '), text_of(label)) && text_to_integer(line, &number) &&
              (uint64_t)number < MAX_GENERATION;
    *out = (uint64_t)number;
    return ok;
}

bool mark_parse(struct text rest, struct mark *mark)
{
    return text_equal(text_trim(text_cut(&rest, '\n')), TEXT(HEADER)) &&
           take_number(&rest, "reached", &mark->reached) &&
           take_number(&rest, "ceiling", &mark->ceiling) &&
           take_number(&rest, "rolled_back_to", &mark->rolled_back_to);
}

bool mark_read(const char *folder, struct mark *mark)
{
    struct buffer bytes = { 0 };
    int failure = file_read_below(folder, TEXT(MARK_FILE), 1024, false, &bytes);
    bool is_good = !failure && mark_parse(buffer_text(&bytes), mark);
    if (!is_good)
        *mark = (struct mark){ 0 };
    if (!is_good && failure != ENOENT)
        log_line("warning: %s/" MARK_FILE
                 " cannot be read, so nothing shows whether the history is "
                 "the latest",
                 folder);
    buffer_clear(&bytes);
    return failure != ENOENT;
}

bool mark_write(const char *folder, struct mark mark, struct error *error)
{
    char *content = xformat(HEADER "\nreached %llu\nceiling %llu\nrolled_back_to %llu\n",
                            (unsigned long long)mark.reached, (unsigned long long)mark.ceiling,
                            (unsigned long long)mark.rolled_back_to);
    bool ok = file_write_below(folder, MARK_FILE, text_of(content), error);
    free(content);
    return ok;
}
