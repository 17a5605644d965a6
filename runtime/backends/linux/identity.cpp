#include "runtime/backends/linux/identity.hpp"

#include <algorithm>
#include <utility>

#include "runtime/backends/linux/sysfs_events.hpp"
#include "runtime/cpu/x86_id.hpp"
#include "runtime/layout/scalars.hpp"

namespace evkit::perf {
namespace {

std::string midr_of(const FileTree& files, int cpu) {
    const auto midr = files.number(cpu_file(cpu, "regs/identification/midr_el1"));
    return midr ? hex(static_cast<std::uint32_t>(*midr), 8) : std::string();
}

// Reading every CPU's MIDR takes milliseconds on a large server. Cores of one type are numbered in runs, so the two
// ends tell whether there is more than one.
std::string shared_midr(const FileTree& files, const std::vector<int>& cpus) {
    if (cpus.empty()) {
        return {};
    }
    auto midr = midr_of(files, cpus.front());
    return cpus.size() == 1 || midr == midr_of(files, cpus.back()) ? midr : std::string();
}

// One PMU over unlike cores gets no id, because no one table describes what it counts.
std::vector<CoreType> midr_core_types(const FileTree& files) {
    std::vector<CoreType> types;
    for (auto& pmu : core_pmus(files)) {
        if (auto cpus = read_ranges(files, pmu_file(pmu, "cpus")); !cpus.empty()) {
            types.push_back({shared_midr(files, cpus), std::move(pmu), std::move(cpus)});
        }
    }
    if (types.empty()) {
        types.push_back({shared_midr(files, online_cpus(files)), "cpu", {}});
    }
    return types;
}

}  // namespace

Machine x86_machine(const FileTree& files, std::string_view vendor, std::uint32_t signature) {
    const auto id = x86_id(vendor, signature);
    Machine machine{.events = sysfs_events(files)};
    if (vendor == "GenuineIntel") {
        for (const char* pmu : {"cpu_core", "cpu_atom", "cpu_lowpower"}) {
            const auto cpus = files.read(pmu_file(pmu, "cpus"));
            if (!cpus) {
                break;
            }
            if (!cpus->empty()) {
                machine.core_types.push_back({id, pmu, parse_ranges(*cpus)});
            }
        }
    }
    if (machine.core_types.empty()) {
        machine.core_types.push_back({id, "cpu", {}});
    }
    return machine;
}

Machine midr_machine(const FileTree& files) {
    Machine machine{.core_types = midr_core_types(files), .events = sysfs_events(files)};
    for (const auto& pmu : files.list(pmu_folder)) {
        auto id = files.read(pmu_file(pmu, "identifier"));
        if (id && std::ranges::find(machine.device_ids, *id) == machine.device_ids.end()) {
            machine.device_ids.push_back(std::move(*id));
        }
    }
    return machine;
}

}  // namespace evkit::perf
