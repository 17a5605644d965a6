#include "tools/evq/topdown_options.hpp"

#include "runtime/schedule/request.hpp"
#include "tools/evq/number_option.hpp"

namespace evkit::tools {

std::optional<unsigned> topdown_level(const Arguments& arguments) {
    return number_option<unsigned>(arguments, level_option.name, 1, max_topdown_level);
}

std::vector<std::string> table_options(const Arguments& arguments) {
    std::vector<std::string> words;
    for (const std::string name : {"db", "defs", "define", "const", "pmu"}) {
        for (const std::string& value : arguments.values(name)) {
            words.insert(words.end(), {"--" + name, value});
        }
    }
    return words;
}

}  // namespace evkit::tools
