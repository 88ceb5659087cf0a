# libassetd shares no code with the daemon, so that it can be linked into anything.
client_jansson = dependency('jansson')

libassetd = shared_library('assetd',
  'change.c', 'client.c', 'connection.c', 'endpoint.c', 'failure.c', 'handle.c', 'link.c', 'lookups.c',
  'subscription.c', 'values.c', 'worlds.c',
  dependencies: [dependency('hiredis', include_type: 'system'), client_jansson],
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
  # It needs a daemon, so tests/e2e/test_c_client.py runs it.
  executable('test_client', '../../tests/clients/c/test_client.c',
    link_with: libassetd, dependencies: [client_jansson, client_cmocka])
endif
