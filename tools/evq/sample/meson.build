evq_sources += files(
  'choice.cpp',
  'flame.cpp',
  'profile_csv.cpp',
  'profile_html.cpp',
  'profile_json.cpp',
  'profile_text.cpp',
  'quality.cpp',
  'sample.cpp',
  'table.cpp',
  'weigher.cpp',
  'wishes.cpp',
  'wording.cpp',
)
if host_machine.system() == 'linux'
  evq_sources += files('listings_linux.cpp', 'symbols_linux.cpp')
else
  evq_sources += files('symbols_other.cpp')
endif

# Relative, so that an installed tree can be moved.
libexec_path = get_option('prefix') / get_option('libexecdir') / 'evkit'
if not fs.is_absolute(get_option('bindir')) and not fs.is_absolute(get_option('libexecdir'))
  bin_to_prefix = []
  foreach part : get_option('bindir').split('/')
    bin_to_prefix += '..'
  endforeach
  libexec_path = '/'.join(bin_to_prefix) / get_option('libexecdir') / 'evkit'
endif
configure_file(output: 'libexec.hpp', configuration: {'EVKIT_LIBEXEC': '"@0@"'.format(libexec_path)})
