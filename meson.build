project('assetd', 'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized', 'b_pie=true', 'b_lto=true'])

cc = meson.get_compiler('c')
add_project_arguments(
  '-D_GNU_SOURCE',
  '-DASSETD_VERSION="@0@"'.format(meson.project_version()),
  '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat-security',
  # Structs are written so that an omitted member means its default.
  '-Wno-missing-field-initializers',
  '-fstack-protector-strong',
  language: 'c')

if get_option('fuzzer')
  add_project_arguments('-fsanitize=fuzzer-no-link', '-DFUZZING', language: 'c')
endif

root = include_directories('.')
embed = find_program('scripts/embed')

is_windows = host_machine.system() == 'windows'
if is_windows
  # MinGW's isfinite and isnan convert their argument to float in a branch that is not taken.
  add_project_arguments('-Wno-float-conversion', language: 'c')
  subdir('server/os/libc')
else
  libc = dependency('iconv')
endif

# Each folder is a library that links only against those that it may use.
subdir('codecs')
subdir('packs')
subdir('config')
subdir('store')
subdir('server')

main = ['server/cli/main.c']
if get_option('b_sanitize') == 'thread'
  main += 'tests/support/visible_close.c'
endif
assetd = executable('assetd', main, dependencies: server, install: true)

if not is_windows
  subdir('clients/c')
  subdir('examples/vulkan')
  subdir('packaging')
endif
if get_option('tests')
  subdir('tests')
endif
