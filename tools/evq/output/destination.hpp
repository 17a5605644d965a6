// Where -o sends a report.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/common/output.hpp"
#include "tools/evq/output/formats.hpp"

namespace evkit::tools {

/// The default help suits a report that otherwise goes to standard error.
constexpr Option output_option(
    std::string_view help =
        "Write the report to this file, or with - to standard output. %p is the process id, %h the host.") {
    return {.name = "output", .letter = 'o', .takes = Option::Takes::value, .value_name = "FILE", .help = help};
}

/// What `-o` names. It replaces `%p` with this process's id, `%h` with the host's name, `%q{NAME}` with a variable of
/// the environment and `%%` with `%`. Any other `%` stays. Throws `UsageError` at a variable that is not set.
std::optional<std::string> output_path(const Arguments& arguments);

/// Throws `UsageError` if `destination` is one of the recordings, or if two of them are standard input.
void check_recordings(const std::vector<std::string>& paths, const std::string& destination);

class Destination {
public:
    /// Without a path the report goes to `usual`. Throws if it cannot be written.
    Destination(const std::optional<std::string>& path, Output usual, const Format& format);

    /// This must outlive the sink.
    [[nodiscard]] Sink sink(Glossary glossary);

    void close();

private:
    std::string replaced_;  ///< The file of an atomic format, which is never held open.
    std::optional<Output> output_;
};

}  // namespace evkit::tools
