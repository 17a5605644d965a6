#include "tools/evq/output/destination.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>

#include "tools/common/environment.hpp"
#include "tools/evq/output/host.hpp"

namespace evkit::tools {
namespace {

/// Removes `%q{NAME}` from the front of the pattern.
std::string take_variable(std::string_view& pattern) {
    const std::size_t end = pattern.find('}');
    if (end == std::string_view::npos) {
        throw UsageError("-o has a %q{ with no }");
    }
    const std::string name(pattern.substr(3, end - 3));
    pattern.remove_prefix(end + 1);
    const std::string_view value = environment(name.c_str());
    if (value.empty()) {
        throw UsageError(fmt::format("-o has %q{{{}}}, but that variable is not set", name));
    }
    return std::string(value);
}

bool is_replaceable(const std::string& path) {
    std::error_code error;
    const auto type = std::filesystem::status(path, error).type();
    // /dev/stdout may lead to a file that the shell holds open.
    return !path.empty() && path != "-" && !path.starts_with("/dev/std") && !path.starts_with("/dev/fd/") &&
           (type == std::filesystem::file_type::regular || type == std::filesystem::file_type::not_found);
}

/// Tries the file's folder and leaves the file alone, so that a bad path costs no run.
void check_folder_of(const std::string& path) {
    std::error_code error;
    std::filesystem::path probe = std::filesystem::weakly_canonical(path, error);
    probe.replace_filename(fmt::format(".evkit-{}-{}.tmp", this_host_name(), this_process_id()));
    if (std::filesystem::create_directory(probe, error)) {
        std::filesystem::remove(probe, error);
    }
    if (error) {
        throw Error(Error::Kind::system, fmt::format("cannot write '{}': {}", path, error.message()));
    }
}

std::string expanded_path(std::string_view pattern) {
    std::string path;
    while (!pattern.empty()) {
        const std::string_view code = pattern.substr(0, 2);
        if (pattern.starts_with("%q{")) {
            path += take_variable(pattern);
        } else if (code == "%p" || code == "%h") {
            path += code == "%p" ? std::to_string(this_process_id()) : this_host_name();
            pattern.remove_prefix(2);
        } else {
            path += pattern.front();
            pattern.remove_prefix(code == "%%" ? 2 : 1);
        }
    }
    return path;
}

}  // namespace

std::optional<std::string> output_path(const Arguments& arguments) {
    const auto pattern = arguments.value("output");
    return pattern ? std::optional(expanded_path(*pattern)) : std::nullopt;
}

void check_recordings(const std::vector<std::string>& paths, const std::string& destination) {
    if (std::ranges::count(paths, "-") > 1) {
        throw UsageError("standard input can be read only once");
    }
    const auto is_destination = [&](const std::string& path) {
        std::error_code error;
        return path == "-" ? is_standard_input(destination) : std::filesystem::equivalent(path, destination, error);
    };
    if (destination != "-" && std::ranges::any_of(paths, is_destination)) {
        throw UsageError("-o " + destination + " would overwrite the counts");
    }
}

Destination::Destination(const std::optional<std::string>& path, Output usual, const Format& format) {
    if (path && format.atomic && is_replaceable(*path)) {
        check_folder_of(*path);
        replaced_ = *path;
    } else {
        output_.emplace(path ? Output::open(*path) : std::move(usual));
    }
}

Sink Destination::sink(Glossary glossary) {
    Sink sink{.glossary = std::move(glossary)};
    if (output_) {
        sink.write = [&output = *output_](std::string_view text) { output.write(text); };
        sink.terminal = output_->terminal();
    } else {
        sink.replace = [this](std::string_view text) { replace_file(replaced_, text); };
    }
    return sink;
}

void Destination::close() {
    if (output_) {
        output_->close();
    }
}

}  // namespace evkit::tools
