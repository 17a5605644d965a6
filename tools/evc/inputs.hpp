// Which files a build reads.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compiler/source/diagnostics.hpp"

namespace evkit::tools {

/// By its extension, which is all that tells a source in a folder without reading it.
bool may_be_source(const std::filesystem::path& path);

/// What `evc fetch` brought, and the system's kpep files.
std::vector<std::string> default_sources();

/// A rule for Make or Ninja. It names the folders too, whose times change when a file comes or goes.
std::string depfile_text(const std::string& target, const std::vector<std::string>& sources,
                         const compiler::Diagnostics& inputs);

}  // namespace evkit::tools
