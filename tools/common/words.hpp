#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/common/command.hpp"

namespace evkit::tools {

/// The options that every tool has.
std::span<const Option> standard_options();

/// A command line, sorted into what is ours to parse and what must stay as typed.
struct Words {
    const Command* command = nullptr;
    std::vector<const Option*> known;  ///< The options of the tool and of `command`.
    std::vector<const Option*> named;  ///< Those of them that `options` has.
    std::vector<std::string> options;  ///< With their values.
    std::vector<std::string> operands;
    bool options_ended = false;
    const Option* lacks_value = nullptr;  ///< The last of `options`, if sorting stopped for want of its value.
};

/// Fills `words` as far as it gets, and throws `UsageError` at an unknown command or option.
void sort_words(const Tool& tool, std::span<const char* const> line, Words& words);

/// Parses and checks `words.options`. Throws `UsageError`.
Arguments parse_options(const Words& words);

}  // namespace evkit::tools
