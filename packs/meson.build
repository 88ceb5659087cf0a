uses = [codecs, dependency('libuv'), dependency('libzip'), dependency('zlib')]

sources = files(
  'archive.c',
  'choose.c',
  'common.c',
  'discover.c',
  'files.c',
  'hints.c',
  'manifest.c',
  'memory.c',
  'order.c',
  'pack.c',
  'probe.c',
  'scan.c',
  'scanner.c',
  'strays.c',
  'walk_archive.c',
  'walk_folder.c',
  'watcher.c',
  'write.c',
  'zone.c',
)

packs = declare_dependency(
  link_with: static_library('packs', sources, dependencies: uses, include_directories: root),
  dependencies: uses,
  include_directories: root)
