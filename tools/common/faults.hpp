#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "compiler/source/diagnostics.hpp"
#include "runtime/base/error.hpp"
#include "tools/common/output.hpp"
#include "tools/common/text.hpp"

namespace evkit::tools {

/// Prints the messages about a user's input, and throws if any is an error: "2 errors; `outcome`".
inline void report_faults(const compiler::Diagnostics& diagnostics, const std::string& outcome) {
    if (!diagnostics.all().empty()) {
        Output::standard_error().write(diagnostics.render());
    }
    if (diagnostics.failed()) {
        const auto errors =
            std::ranges::count(diagnostics.all(), compiler::Severity::error, &compiler::Diagnostic::severity);
        throw Error(Error::Kind::bad_argument, counted(static_cast<std::uint64_t>(errors), "error") + "; " + outcome);
    }
}

}  // namespace evkit::tools
