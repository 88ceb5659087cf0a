# What Windows' C library lacks, or does otherwise than glibc. It stands below all of our code, as
# a C library does, and uses none of it.
windows_libc = static_library('windows_libc', 'iconv.c', 'qsort.c', 'strerror.c',
  include_directories: 'include', dependencies: dependency('libutf8proc'))

libc = declare_dependency(link_whole: windows_libc, include_directories: 'include',
  sources: import('windows').compile_resources('assetd.rc', depend_files: 'assetd.manifest'))
