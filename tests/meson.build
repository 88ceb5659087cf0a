if not is_windows
  executable('read_files', 'bench/read_files.c')
  executable('probe_latency', 'bench/probe_latency.c', dependencies: codecs)
  lmdb = dependency('lmdb', required: false)
  if lmdb.found()
    executable('mapped_lookups', 'bench/mapped_lookups.c', include_directories: root, link_with: libassetd,
      dependencies: [lmdb, client_jansson])
  endif
  if has_media
    executable('decode_files', 'bench/decode_files.c', dependencies: media_libraries)
  endif
endif

cmocka = dependency('cmocka', required: false)
if not cmocka.found()
  subdir_done()
endif

# Without the server's sources, or a program for Windows would get its manifest twice.
support = static_library('support', 'support/scratch.c', 'support/system_@0@.c'.format(host_machine.system()),
  'support/site.c', 'packs/game.c',
  dependencies: [server.partial_dependency(compile_args: true, includes: true), cmocka])

if is_windows
  # The support has its own version of a function of libuv, which is linked in whole files.
  linked = declare_dependency(link_whole: support, link_args: '-Wl,--allow-multiple-definition')
  executable('neighbour', 'support/neighbour_windows.c', dependencies: codecs)
  executable('bridge', 'support/bridge_windows.c', dependencies: codecs)
else
  # Optimised at link time once, and not again for each test. It comes first, so no archive is drawn on.
  wholes = []
  foreach part : [codecs, disk, packs, config, store, server]
    wholes += part.as_link_whole()
  endforeach
  product = shared_library('product', dependencies: wholes)
  linked = declare_dependency(link_with: [product, support])
endif

foreach name : (is_windows ? ['packs/test_disk_windows'] : []) + [
  'codecs/test_fill',
  'codecs/test_hytalor',
  'codecs/test_json',
  'codecs/test_jsonpath',
  'codecs/test_names',
  'codecs/test_outline',
  'codecs/test_pool',
  'codecs/test_schema',
  'codecs/test_snapshot',
  'codecs/test_sorted_set',
  'codecs/test_table',
  'codecs/test_yaml',
  'config/test_config',
  'packs/test_buffers',
  'packs/test_discovery',
  'packs/test_disk',
  'packs/test_memory_packs',
  'packs/test_order',
  'packs/test_scan',
  'packs/test_watcher',
  'packs/test_write',
  'server/test_commands',
  'server/test_load',
  'server/test_request',
  'store/test_contained',
  'store/test_failure',
  'store/test_formats',
  'store/test_growth',
  'store/test_inheritance',
  'store/test_packing',
  'store/test_patches',
  'store/test_rebuild',
  'store/test_text_patches',
  'store/test_world',
]
  program = executable(name.underscorify(), name + '.c', dependencies: [linked, server, cmocka])
  # The longest starts first, so that the others run beside it.
  test(name, program, timeout: 300, workdir: meson.project_source_root(),
    priority: name == 'store/test_rebuild' ? 1 : 0)
endforeach

if is_windows
  subdir_done()
endif

foreach name : ['broken_disk', 'broken_inotify', 'no_barriers', 'stalled_disk']
  shared_module(name, 'support/@0@.c'.format(name), override_options: ['b_sanitize=none'])
endforeach

subdir('fuzz')
