scratch = static_library('scratch', 'scratch.c', 'game.c', dependencies: [config, packs, cmocka])

foreach name : ['buffers', 'discovery', 'disk', 'memory_packs', 'order', 'scan', 'watcher', 'write']
  program = executable('test_' + name, 'test_@0@.c'.format(name), link_with: scratch,
    dependencies: [config, packs, cmocka])
  test('packs/test_' + name, program, timeout: 300)
endforeach
