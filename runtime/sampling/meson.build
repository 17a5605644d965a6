# A library of its own, so that libevkit carries none of it.
sampling_sources = files('cachegrind.cpp', 'lines.cpp', 'profile.cpp')
if host_machine.system() == 'linux'
  sampling_sources += files(
    'linux/choice.cpp',
    'linux/collector.cpp',
    'linux/processes.cpp',
    'linux/records.cpp',
    'linux/sampler.cpp',
    'linux/taps.cpp',
  )
else
  sampling_sources += files('counting_only.cpp')
endif

sampling = declare_dependency(
  link_with: static_library(
    'evkit-sampling',
    sampling_sources,
    cpp_args: library_args,
    include_directories: includes,
    build_by_default: false,
  ),
  dependencies: [runtime, dependency('threads')],
)
