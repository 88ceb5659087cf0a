#include "codecs/game/names.h"

#include "codecs/base/fold.h"
#include "codecs/model/id.h"

void name_write(struct buffer *out, struct name name)
{
    static const char marks[NAME_SPACE_COUNT] = {
        [NAME_ROLE] = '!', [NAME_PATH] = '/', [NAME_TRANSLATION] = '%'
    };
    if (name.space == NAME_ASSET) {
        asset_id_write(out, name.store, name.text);
        return;
    }
    buffer_add_char(out, marks[name.space]);
    fold_append(out, name.text);
}
