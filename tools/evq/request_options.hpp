// The options that say what to measure. A command whose default differs gives them its own help.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/schedule/request.hpp"
#include "tools/common/command.hpp"

namespace evkit::tools {

constexpr Option metrics_option(
    std::string_view help = "Metrics and groups, with commas between. With no -m or -e: summary.") {
    return {.name = "metrics", .letter = 'm', .takes = Option::Takes::values, .value_name = "LIST", .help = help};
}

constexpr Option events_option(std::string_view help = "Events, with commas between: name, name:u, r01c2, {a,b}.") {
    return {.name = "events", .letter = 'e', .takes = Option::Takes::values, .value_name = "LIST", .help = help};
}

/// What `-m`, `-e` and `--level` ask for, else `summary`, and what gates name.
Request request_of(const Cpu& cpu, const Arguments& arguments, const std::vector<std::string>& gated = {});

}  // namespace evkit::tools
