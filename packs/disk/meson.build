uses = [codecs, dependency('libuv')]

sources = files(
  'file_changes.c',
  'files.c',
  'folder.c',
  'folder_events_libuv.c',
  'hints.c',
  'names.c',
  'paths.c',
  'saves.c',
  'status.c',
  'watcher.c',
)

# What each system supplies, as NAME_SYSTEM.c.
foreach name : ['files', 'folder', 'folder_events', 'open_file', 'paths']
  sources += files('@0@_@1@.c'.format(name, host_machine.system()))
endforeach
if is_windows
  sources += files('handles_windows.c')
  uses += cc.find_library('ntdll')
endif

disk = declare_dependency(
  link_with: static_library('disk', sources, dependencies: uses, include_directories: root),
  dependencies: uses,
  include_directories: root)
