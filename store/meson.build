uses = [codecs, dependency('sqlite3')]

sources = files(
  'change_set.c',
  'draft.c',
  'entry.c',
  'evaluate.c',
  'export.c',
  'ledger.c',
  'numbering.c',
  'publish.c',
  'references.c',
  'registry.c',
  'report.c',
  'resolve.c',
  'sets.c',
)

store = declare_dependency(
  link_with: static_library('store', sources, dependencies: uses, include_directories: root),
  dependencies: uses,
  include_directories: root)
