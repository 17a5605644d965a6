// The steps from a command line to a measurement's report that `stat`, `sample` and `compare` share.
#pragma once

#include <string>
#include <vector>

#include "tools/evq/stat/source.hpp"
#include "tools/evq/stat/tabulator.hpp"

namespace evkit::tools {

/// Gives the CPU the constants of what is covered, where the command line leaves that open.
Extent settle_extent(const Context& context, const Arguments& arguments, const Settings& settings, Cpu& cpu);

/// What is known before the run.
Report opening_report(const Source& source, const Settings& settings, const Extent& extent);

std::vector<Notice> caveats(const Source& source, const Extent& extent, const Tabulator& tabulator);

/// Gives the exit status of `run`, or a shell's for a command that could not be started.
int run_measuring(int (*run)(const Arguments&), const Arguments& arguments);

}  // namespace evkit::tools
