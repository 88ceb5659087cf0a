# Of the daemon's code, libassetd has only two files that allocate nothing and never abort. It exports
# none of that, so it can be linked into anything.
client_jansson = dependency('jansson')
client_hiredis = dependency('hiredis', include_type: 'system')

# What reads bytes from outside, and calls no system. The fuzzer has them too.
client_parsers = files('answer.c', 'name.c', 'reader_lookups.c',
  'live/contents.c', 'live/document.c', 'live/entry.c', 'live/stepper.c')

libassetd = shared_library('assetd',
  'change.c', 'client.c', 'connection.c', 'edition.c', 'endpoint.c', 'failure.c', 'follower.c', 'handle.c',
  'handover.c', 'link.c', 'lookups.c', 'mapping.c', 'reader.c', 'subscription.c', 'values.c', 'worlds.c',
  'live/edition.c', 'live/files.c', 'live/follower.c', 'live/view.c',
  'media_data.c', 'media_facts.c', 'media_model.c', 'media_watch.c',
  client_parsers, '../../codecs/base/fold_unicode.c', '../../codecs/snapshot/read.c',
  include_directories: root,
  dependencies: [client_hiredis, client_jansson, dependency('libutf8proc'), dependency('threads'),
    dependency('libdeflate')],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: 0,
  install: true)
install_headers('assetd.h')

# Values are jansson's, so a consumer links that too.
import('pkgconfig').generate(libassetd, description: 'The C client of assetd', requires: client_jansson)

executable('example', 'example.c', link_with: libassetd, dependencies: client_jansson)

client_cmocka = dependency('cmocka', required: false)
if get_option('tests') and client_cmocka.found()
  # They need a daemon, so tests/e2e/test_c_client.py runs them.
  foreach name : ['test_client', 'test_subscription']
    executable(name, '../../tests/clients/c/@0@.c'.format(name),
      link_with: libassetd, dependencies: [client_jansson, client_cmocka])
  endforeach
  # These two are for tests/e2e/test_c_reader.py.
  executable('test_reader', '../../tests/clients/c/test_reader.c',
    link_with: libassetd, dependencies: [client_jansson, client_cmocka, dependency('threads')])
  executable('probe', '../../tests/clients/c/probe.c', link_with: libassetd, dependencies: client_jansson)
  # And these for tests/e2e/test_c_view.py.
  executable('test_view', '../../tests/clients/c/test_view.c',
    link_with: libassetd, dependencies: [client_jansson, client_cmocka, dependency('threads')])
  executable('view_probe', '../../tests/clients/c/view_probe.c', link_with: libassetd, dependencies: client_jansson)
  test('clients/test_contents', executable('test_contents', '../../tests/clients/c/test_contents.c',
    'live/contents.c', 'live/entry.c', 'name.c', dependencies: [codecs, client_cmocka]))
  # For tests/e2e/test_media_watch.py.
  executable('watch_probe', '../../tests/clients/c/watch_probe.c',
    link_with: libassetd, dependencies: client_jansson)
endif
