#include "codecs/asset/edits.h"

void edits_clear(struct edits *edits)
{
    shared_list_clear(&edits->added);
    shared_list_clear(&edits->retired);
    string_list_clear(&edits->files_added);
    string_list_clear(&edits->files_removed);
    string_list_clear(&edits->files_changed);
    shared_list_clear(&edits->documents_added);
    shared_list_clear(&edits->documents_retired);
    shared_unref(edits->packs);
    edits->packs = NULL;
    shared_list_clear(&edits->problems);
}
