hytale_profile = custom_target(
  input: 'hytale.yaml',
  output: 'hytale_yaml.c',
  command: [find_program('../scripts/embed'), 'hytale_yaml', '@INPUT@'],
  capture: true)

uses = [codecs, dependency('yaml-0.1')]

sources = files(
  'config.c',
  'endpoint.c',
  'field_settings.c',
  'load_order.c',
  'media_settings.c',
  'profile.c',
  'schema_setting.c',
  'setting.c',
  'store_settings.c',
  'top_settings.c',
  'yaml_file.c',
  'yaml_json.c',
)

config = declare_dependency(
  link_with: static_library('config', sources, hytale_profile, dependencies: uses, include_directories: root),
  dependencies: uses,
  include_directories: root)
