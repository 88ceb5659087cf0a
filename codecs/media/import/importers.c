#include "codecs/media/import/importers.h"

#include "codecs/media/audio/audio.h"
#include "codecs/media/gltf/gltf.h"
#include "codecs/media/hlasset.h"
#include "codecs/media/picture/picture.h"

static const struct importer importers[] = {
    { "raw", MEDIA_RAW, "", NULL },
    { "model", MEDIA_MODEL, ".gltf .glb", decode_gltf },
    { "texture", MEDIA_TEXTURE, ".png .jpg .jpeg .hdr .exr", decode_texture },
    { "audio", MEDIA_AUDIO, ".wav .ogg .mp3", decode_audio },
    { "shader", MEDIA_SHADER, ".spv", decode_shader },
    { "scene", MEDIA_SCENE, ".hvescn", decode_scene },
    { "hlasset", MEDIA_CUSTOM, ".hlasset .hvemesh .hvetex .hvecube .hveaudio .hlshader .hvemat",
      decode_hlasset },
};

const struct importer *importer_named(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(importers); i++)
        if (text_is(name, importers[i].name))
            return &importers[i];
    return NULL;
}

const struct importer *importer_for_path(struct text path)
{
    for (size_t i = 0; i < COUNT_OF(importers); i++) {
        for (struct text rest = text_of(importers[i].extensions); rest.length;) {
            char extension[16];
            text_place(extension, text_cut(&rest, ' '));
            if (text_ends_in(path, extension))
                return &importers[i];
        }
    }
    return NULL;
}

void importers_write_names(struct buffer *out)
{
    for (size_t i = 0; i < COUNT_OF(importers); i++)
        buffer_format(out, "%s%s", i ? ", " : "", importers[i].name);
}

bool importer_run(const struct importer *importer, struct decoding *decoding,
                  media_product *product)
{
    return (hlasset_has_magic(decoding->bytes) ? decode_hlasset : importer->decode)(decoding,
                                                                                    product);
}
