#include "tools/evc/inputs.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "runtime/layout/names.hpp"
#include "tools/common/user_data.hpp"

namespace evkit::tools {
namespace {

namespace fs = std::filesystem;

constexpr const char* system_kpep = "/usr/share/kpep";

std::vector<fs::path> visible_entries(const fs::path& folder) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (!entry->path().filename().string().starts_with('.')) {
            entries.push_back(entry->path());
        }
    }
    std::ranges::sort(entries);
    return entries;
}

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
    std::vector<fs::path> folders;
    if (const auto cache = fetched_directory()) {
        folders = visible_entries(*cache);
    }
    folders.emplace_back(system_kpep);
    std::vector<std::string> sources;
    for (const fs::path& folder : folders) {
        if (!visible_entries(folder).empty()) {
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
            std::ranges::copy(visible_entries(path), std::back_inserter(pending));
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
