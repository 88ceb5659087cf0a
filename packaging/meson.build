share = get_option('datadir')

# The program prints these from its own tables.
foreach file : [
  ['assetd.1', ['man', '1'], get_option('mandir') / 'man1'],
  ['assetd.yaml.5', ['man', '5'], get_option('mandir') / 'man5'],
  ['assetd-protocol.7', ['man', '7'], get_option('mandir') / 'man7'],
  ['assetd', ['completion', 'bash'], share / 'bash-completion/completions'],
  ['_assetd', ['completion', 'zsh'],
    share / (get_option('prefix') == '/usr' ? 'zsh/vendor-completions' : 'zsh/site-functions')],
  ['assetd.fish', ['completion', 'fish'], share / 'fish/vendor_completions.d'],
]
  custom_target(output: file[0], command: [assetd, file[1]], capture: true, install: true, install_dir: file[2])
endforeach

configure_file(
  input: 'assetd.service.in',
  output: 'assetd.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system')
install_data('assetd.socket', install_dir: 'lib/systemd/system')
install_data('sysusers.conf', rename: 'assetd.conf', install_dir: 'lib/sysusers.d')

# Not into /etc, where installing again would overwrite the operator's own.
install_data('assetd.yaml', install_dir: share / 'assetd')
install_data('../README.md', '../LICENSE', install_dir: share / 'doc/assetd')
install_subdir('../docs', install_dir: share / 'doc/assetd')
# The manual links to the example game, and its walks start from a copy of it.
install_subdir('../examples', install_dir: share / 'doc/assetd', exclude_directories: ['.assetd'])
