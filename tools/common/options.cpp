// The only file that includes CLI11, which is slow to compile.
#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "tools/common/words.hpp"

namespace evkit::tools {
namespace {

CLI::Option* declare(CLI::App& app, const Option& option) {
    std::string names = option.letter != 0 ? std::string{'-', option.letter, ','} : std::string();
    names.append("--").append(option.name);
    switch (option.takes) {
        case Option::Takes::nothing:
            return app.add_flag(names);
        case Option::Takes::optional_value:
            return app.add_flag(names.append("{").append(option.implied).append("}"));
        default:
            return app.add_option(names)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    }
}

void check(const Option& option, const std::vector<std::string>& values) {
    if (values.size() > 1 && option.takes != Option::Takes::values && option.takes != Option::Takes::nothing) {
        throw UsageError("--" + std::string(option.name) + " may be given only once");
    }
    for (const std::string& value : values) {
        const std::string choices = '|' + std::string(option.choices) + '|';
        const bool listed =
            value.find('|') == std::string::npos && choices.find('|' + value + '|') != std::string::npos;
        if (!option.choices.empty() && !listed && value != option.implied) {
            throw UsageError("--" + std::string(option.name) + " takes " + std::string(option.choices) + ", not '" +
                             value + "'");
        }
    }
}

}  // namespace

Arguments parse_options(const Words& words) {
    Arguments arguments{.operands = words.operands};
    for (const Option* option : words.known) {
        arguments.options.try_emplace(option->name);
    }
    if (words.options.empty()) {
        return arguments;
    }
    CLI::App app;
    app.set_help_flag();
    std::vector<std::pair<const Option*, const CLI::Option*>> declared;
    // CLI11 compares each option that it is given with all the others, which is a measurable part of a short run.
    for (const Option* option : words.known) {
        if (std::ranges::find(words.named, option) != words.named.end()) {
            declared.emplace_back(option, declare(app, *option));
        }
    }
    try {
        app.parse(std::vector(words.options.rbegin(), words.options.rend()));
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    for (const auto& [option, parsed] : declared) {
        check(*option, parsed->results());
        arguments.options[option->name] = parsed->results();
    }
    return arguments;
}

}  // namespace evkit::tools
