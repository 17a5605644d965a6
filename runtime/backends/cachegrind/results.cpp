#include "runtime/backends/cachegrind/results.hpp"

#include <algorithm>
#include <optional>
#include <string_view>

#include "runtime/backends/posix/file_tree.hpp"

namespace evkit::cachegrind {
namespace {

using posix::FileTree;
using Counts = std::map<std::string, std::uint64_t>;

constexpr std::string_view log_prefix = "log.";

std::string log_file(std::string_view id) { return std::string("/").append(log_prefix).append(id); }
std::string counts_file(std::string_view id) { return std::string("/counts.").append(id); }

std::vector<std::string_view> words_of(std::string_view line) {
    std::vector<std::string_view> words;
    for (auto start = line.find_first_not_of(' '); start != std::string_view::npos;) {
        words.push_back(line.substr(start, line.find(' ', start) - start));
        start = line.find_first_not_of(' ', start + words.back().size());
    }
    return words;
}

// The names come after the command line, which can be of any length and hold lines of its own. So they are known by
// what follows them: the first record, which names a file.
std::optional<std::string> read_names(const FileTree& files, const std::string& path) {
    constexpr std::string_view label = "\nevents:";
    for (std::size_t offset = 0;; offset += FileTree::limit / 2) {
        const auto text = files.read(path, offset).value_or("");
        if (text.empty()) {
            return std::nullopt;
        }
        for (auto start = text.find(label); start != std::string::npos; start = text.find(label, start + 1)) {
            const auto end = text.find('\n', start + 1);
            if (end != std::string::npos && text.compare(end, 4, "\nfl=") == 0) {
                return text.substr(start + label.size(), end - start - label.size());
            }
        }
    }
}

/// Nothing if the file is missing or cut short. The records between its two ends can be many megabytes.
std::optional<Counts> read_counts(const FileTree& files, std::string_view id) {
    const auto path = counts_file(id);
    const auto end = files.read_end(path).value_or("");
    const auto summary = posix::labelled_line(std::string_view(end).substr(end.rfind('\n') + 1), "summary:");
    const auto header = summary ? read_names(files, path) : std::nullopt;
    if (!summary || !header) {
        return std::nullopt;
    }
    const auto names = words_of(*header);
    const auto values = words_of(*summary);
    if (names.size() != values.size()) {
        return std::nullopt;
    }
    Counts counts;
    for (std::size_t index = 0; index < names.size(); ++index) {
        const auto value = posix::parse_signed(values[index]);
        if (!value || *value < 0) {
            return std::nullopt;
        }
        counts[std::string(names[index])] = static_cast<std::uint64_t>(*value);
    }
    return counts;
}

/// What follows `label` in a process's log, whose lines begin with `==ID== `.
std::string logged(const FileTree& files, const std::string& id, std::string_view label) {
    const auto log = files.read(log_file(id)).value_or("");
    return std::string(posix::labelled_line(log, ("==" + id + "== ").append(label)).value_or(""));
}

// An exec rewrites the log with the new command, so a child that still has its parent's has probably made none.
bool only_forked(const FileTree& files, const std::string& id) {
    const auto command = logged(files, id, "Command:");
    return !command.empty() && command == logged(files, logged(files, id, "Parent PID:"), "Command:");
}

std::string complaint_in(const FileTree& files, const std::string& id) {
    const auto log = files.read_end(log_file(id)).value_or("");
    const auto complaint = posix::labelled_line(log, "valgrind:");
    return complaint ? std::string(*complaint) : logged(files, id, "Valgrind:");
}

}  // namespace

std::vector<std::string> output_options(const std::string& folder) {
    std::string escaped;
    for (const char character : folder) {
        escaped.append(character == '%' ? 2 : 1, character);
    }
    return {"--log-file=" + escaped + log_file("%p"), "--cachegrind-out-file=" + escaped + counts_file("%p")};
}

Results read_results(const std::string& folder, int command_id) {
    const FileTree files(folder);
    Results results;
    for (const auto& name : files.list("/")) {
        if (!name.starts_with(log_prefix)) {
            continue;
        }
        const auto id = name.substr(log_prefix.size());
        const auto counts = read_counts(files, id);
        if (!counts) {
            ++results.lost;
            continue;
        }
        for (const auto& [event, count] : *counts) {
            results.totals[event] += count;
        }
        results.files.push_back(folder + counts_file(id));
        results.command_counted = results.command_counted || id == std::to_string(command_id);
        results.forked += only_forked(files, id) ? 1 : 0;
    }
    if (!results.command_counted) {
        results.complaint = complaint_in(files, std::to_string(command_id));
    }
    return results;
}

}  // namespace evkit::cachegrind
