#include "tools/evc/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "compiler/vendors/paths.hpp"
#include "runtime/layout/names.hpp"
#include "tools/common/user_data.hpp"

namespace evkit::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_kpep = "/usr/share/kpep";

std::string escaped(std::string_view path) {
    std::string text;
    for (const char c : path) {
        text += c == ' ' || c == '#' ? "\\" : "";
        text.append(c == '$' ? 2 : 1, c);
    }
    return text;
}

}  // namespace

bool may_be_source(const fs::path& path) {
    const std::string extension = folded(path.extension().string());
    return extension == ".json" || extension == ".csv" || extension == ".plist" || extension == ".evd";
}

std::vector<std::string> default_sources() {
    std::error_code error;
    std::vector<fs::path> folders;
    if (const auto cache = fetched_directory()) {
        std::ranges::copy(compiler::visible_entries(*cache, error), std::back_inserter(folders));
    }
    folders.emplace_back(system_kpep);
    std::vector<std::string> sources;
    for (const fs::path& folder : folders) {
        if (!compiler::visible_entries(folder, error).empty()) {
            sources.push_back(folder.string());
        }
    }
    return sources;
}

std::string depfile_text(const std::string& target, const std::vector<std::string>& sources,
                         const compiler::Diagnostics& inputs) {
    std::error_code error;
    std::set<fs::path> entered;
    std::set<std::string> paths;
    for (const std::string& path : inputs.paths_on_disk()) {
        paths.insert(fs::path(path).generic_string());
    }
    for (std::vector<fs::path> pending(sources.begin(), sources.end()); !pending.empty();) {
        const fs::path path = std::move(pending.back());
        pending.pop_back();
        if (fs::is_directory(path, error) && entered.insert(fs::canonical(path, error)).second) {
            paths.insert(path.generic_string());
            std::ranges::copy(compiler::visible_entries(path, error), std::back_inserter(pending));
        } else if (may_be_source(path) && fs::is_regular_file(path, error)) {
            // A file that was passed over counts too, since an edit can make it a source.
            paths.insert(path.generic_string());
        }
    }
    std::string text = escaped(target) + ":";
    for (const std::string& path : paths) {
        text += " \\\n  " + escaped(path);
    }
    return text + "\n";
}

}  // namespace evkit::tools
