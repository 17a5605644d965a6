#include "runtime/backends/cachegrind/results.hpp"
#include "tests/fuzz/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace evkit::fuzz {

bool fuzz_simulate(std::string_view input) {
    const Files files = lay_out(input, "log.7");
    const cachegrind::Results results = cachegrind::read_results(files.folder, 7);
    demand(results.lost + results.forked <= files.paths.size(), "each process has a log");
    return results.command_counted;
}

}  // namespace evkit::fuzz
