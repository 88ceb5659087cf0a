uses = [codecs, dependency('sqlite3')]

sources = files(
  'allowance.c',
  'change_set.c',
  'conformance.c',
  'draft.c',
  'editor_schema.c',
  'entry.c',
  'evaluate.c',
  'export.c',
  'indexing.c',
  'ledger.c',
  'ledger_import.c',
  'ledger_text.c',
  'linking.c',
  'media/library.c',
  'numbering.c',
  'origins.c',
  'patching.c',
  'publish.c',
  'references.c',
  'registry.c',
  'report.c',
  'resolve.c',
  'sets.c',
  'tagging.c',
  'questions/audit.c',
  'questions/conflicts.c',
  'questions/diff.c',
  'questions/explain.c',
  'questions/graph.c',
  'questions/leaves.c',
)

store = declare_dependency(
  link_with: static_library('store', sources, dependencies: uses, include_directories: root),
  dependencies: uses,
  include_directories: root)
