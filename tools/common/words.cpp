#include "tools/common/words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "runtime/layout/names.hpp"

namespace evkit::tools {
namespace {

using Known = std::vector<const Option*>;
using Line = std::span<const char* const>;

void add(Known& known, std::span<const Option> options) {
    for (const Option& option : options) {
        known.push_back(&option);
    }
}

bool is_option(std::string_view word) { return word.size() > 1 && word.front() == '-'; }

bool needs_value(const Option& option) {
    return option.takes == Option::Takes::value || option.takes == Option::Takes::values;
}

std::string with_suggestion(const std::string& cause, const NearNames& near) {
    const std::string suggestion = near.suggestion();
    return suggestion.empty() ? cause : cause + "; " + suggestion;
}

[[noreturn]] void reject_option(const Known& known, std::string_view typed) {
    NearNames near(typed);
    for (const Option* option : known) {
        near.consider("--" + std::string(option->name));
    }
    throw UsageError(with_suggestion(fmt::format("unknown option '{}'", typed), near));
}

/// Adds the options in `word` to `named`. Gives the one that takes the next word as its value, if there is one.
const Option* read_option_word(const Known& known, std::string_view word, Known& named) {
    if (word.starts_with("--")) {
        const std::string_view typed = word.substr(0, word.find('='));
        const auto found = std::ranges::find(known, typed.substr(2), &Option::name);
        if (found == known.end()) {
            reject_option(known, typed);
        }
        if (typed != word && (*found)->takes == Option::Takes::nothing) {
            throw UsageError(fmt::format("{} takes no value", typed));
        }
        if (typed.size() + 1 == word.size()) {
            throw UsageError(fmt::format("{} needs a value after the '='", typed));
        }
        named.push_back(*found);
        return typed == word && needs_value(**found) ? *found : nullptr;
    }
    for (std::size_t i = 1; i < word.size(); ++i) {
        const auto found = std::ranges::find(known, word[i], &Option::letter);
        if (found == known.end()) {
            reject_option(known, word);
        }
        named.push_back(*found);
        if (needs_value(**found)) {
            return i + 1 == word.size() ? *found : nullptr;
        }
    }
    return nullptr;
}

/// The place of the command's name. Which options stand before it is not known yet, so all commands' are allowed.
std::size_t find_command_word(const Tool& tool, Known known, Line line) {
    for (const Command* command : tool.commands) {
        add(known, command->options);
    }
    Known named;
    std::size_t place = 0;
    while (place < line.size() && is_option(line[place])) {
        place += read_option_word(known, line[place], named) != nullptr ? 2 : 1;
    }
    return place;
}

const Command& command_named(const Tool& tool, std::string_view name) {
    const auto found = std::ranges::find(tool.commands, name, &Command::name);
    if (found != tool.commands.end()) {
        return **found;
    }
    NearNames near(name);
    for (const Command* command : tool.commands) {
        near.consider(command->name);
    }
    throw UsageError(with_suggestion(fmt::format("unknown command '{}'", name), near));
}

void sort_part(Line line, Words& words) {
    bool& options_ended = words.options_ended;
    options_ended = false;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const std::string_view word = line[i];
        if (options_ended || !is_option(word)) {
            words.operands.emplace_back(word);
            options_ended = options_ended || (words.command != nullptr && words.command->operands.command);
        } else if (word == "--") {
            options_ended = true;
        } else {
            words.options.emplace_back(word);
            if (const Option* option = read_option_word(words.known, word, words.named)) {
                if (++i == line.size() || std::string_view(line[i]).empty() || std::string_view(line[i]) == "--") {
                    words.lacks_value = option;
                    throw UsageError(fmt::format("{} needs a value: {}", word,
                                                 option->choices.empty() ? option->value_name : option->choices));
                }
                words.options.emplace_back(line[i]);
            }
        }
    }
}

}  // namespace

std::span<const Option> standard_options() {
    static constexpr std::array options{
        Option{.name = "help", .letter = 'h', .help = "Print this help."},
        Option{.name = "version", .help = "Print evkit's version."},
    };
    return options;
}

void sort_words(const Tool& tool, Line line, Words& words) {
    add(words.known, tool.options);
    add(words.known, standard_options());
    const std::size_t place = find_command_word(tool, words.known, line);
    if (place >= line.size()) {
        sort_part(line, words);
        return;
    }
    if (std::string_view(line[place]) == "help") {
        words.command = place + 1 < line.size() ? &command_named(tool, line[place + 1]) : nullptr;
        sort_part(std::array{"--help"}, words);
        return;
    }
    words.command = &command_named(tool, line[place]);
    add(words.known, words.command->options);
    sort_part(line.first(place), words);
    sort_part(line.subspan(place + 1), words);
}

}  // namespace evkit::tools
