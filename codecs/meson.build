uses = [
  dependency('iconv'),
  dependency('jansson'),
  dependency('libuv', version: '>=1.44'),
  dependency('libutf8proc'),
  dependency('libpcre2-8'),
  dependency('liburiparser'),
  dependency('nettle'),
  dependency('yaml-0.1'),
  cc.find_library('m'),
]

sources = files(
  'formats.c',
  'asset/edits.c',
  'asset/merge.c',
  'asset/overwrite.c',
  'asset/pack_order.c',
  'asset/patch.c',
  'asset/requires.c',
  'asset/source.c',
  'asset/split.c',
  'asset/tags.c',
  'base/buffer.c',
  'base/encoding.c',
  'base/error.c',
  'base/fold.c',
  'base/glob.c',
  'base/hash.c',
  'base/heap.c',
  'base/list.c',
  'base/parallel.c',
  'base/problem.c',
  'base/shared.c',
  'base/sorted_set.c',
  'base/suggest.c',
  'base/table.c',
  'base/text.c',
  'fields/match.c',
  'fields/rules.c',
  'fields/template.c',
  'fields/trail.c',
  'json/compare.c',
  'json/decode.c',
  'json/duplicates.c',
  'json/layout.c',
  'json/members.c',
  'json/minify.c',
  'json/parse.c',
  'json/path.c',
  'json/place.c',
  'json/plain.c',
  'json/scan.c',
  'json/steps.c',
  'json/syntax_error.c',
  'json/write.c',
  'media/gltf/accessors.c',
  'media/gltf/document.c',
  'media/gltf/materials.c',
  'media/gltf/meshes.c',
  'media/gltf/nodes.c',
  'media/gltf/stages.c',
  'media/gltf/uri.c',
  'media/hlasset.c',
  'media/import/hlasset_decode.c',
  'media/import/hlasset_encode.c',
  'media/import/importers.c',
  'media/import/scene.c',
  'media/import/settings.c',
  'media/import/shader.c',
  'media/media_path.c',
  'media/mesh/material.c',
  'media/mesh/mesh.c',
  'media/picture/hdr.c',
  'media/picture/picture.c',
  'media/product.c',
  'model/id.c',
  'model/ruleset.c',
  'model/version.c',
  'scene/check.c',
  'scene/component.c',
  'scene/decode.c',
  'scene/fields.c',
  'scene/scene.c',
  'schema/arrays.c',
  'schema/compile.c',
  'schema/keywords.c',
  'schema/objects.c',
  'schema/pattern.c',
  'schema/scalars.c',
  'schema/uri.c',
  'schema/validate.c',
  'yaml/file.c',
  'yaml/from_json.c',
  'yaml/to_json.c',
)

wanted = get_option('media')
exr = dependency('OpenEXR', required: wanted, include_type: 'system')
media_libraries = [
  dependency('libpng', required: wanted, include_type: 'system'),
  dependency('libturbojpeg', required: wanted),
  dependency('sndfile', required: wanted),
  cc.find_library('meshoptimizer', required: wanted),
  # Only the part that is written in C.
  exr.partial_dependency(compile_args: true),
  cc.find_library('OpenEXRCore', required: wanted),
]
has_media = true
foreach library : media_libraries
  has_media = has_media and library.found()
endforeach
if has_media
  uses += media_libraries
  sources += files(
    'media/audio/audio.c',
    'media/mesh/meshlets.c',
    'media/picture/exr.c',
    'media/picture/jpeg.c',
    'media/picture/png.c',
  )
else
  sources += files('media/audio/absent.c', 'media/mesh/absent.c', 'media/picture/absent.c')
endif

codecs = declare_dependency(
  link_with: static_library('codecs', sources, dependencies: uses, include_directories: root),
  dependencies: uses,
  include_directories: root)
