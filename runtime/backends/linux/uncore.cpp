#include "runtime/backends/linux/uncore.hpp"

#include <algorithm>
#include <array>

namespace evkit::perf {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_box_of(std::string_view pmu, std::string_view name) {
    const auto comma = name.find(',');
    if (comma == std::string_view::npos) {
        return pmu == name || family_of(pmu) == name ||
               (pmu.starts_with(name) && pmu.find_first_not_of(digits, name.size()) == std::string_view::npos);
    }
    const auto rest = pmu.find_first_not_of("0123456789_", comma);
    return pmu.starts_with(name.substr(0, comma)) && rest != std::string_view::npos &&
           is_box_of(pmu.substr(rest), name.substr(comma + 1));
}

// Few drivers say which CPUs a unit serves. For the others it is the widest domain that holds no second reader.
std::vector<int> cpus_served(const FileTree& files, const std::string& box, int reader,
                             const std::vector<int>& readers) {
    if (auto cpus = read_ranges(files, pmu_file(box, "associated_cpus")); !cpus.empty()) {
        return cpus;
    }
    constexpr std::array<std::string_view, 5> domains{package_siblings, "topology/die_cpus_list",
                                                      "cache/index3/shared_cpu_list", "topology/cluster_cpus_list",
                                                      core_siblings};
    for (const auto domain : domains) {
        auto cpus = read_ranges(files, cpu_file(reader, domain));
        if (std::ranges::count_if(readers, [&](int other) { return holds(cpus, other); }) == 1) {
            return cpus;
        }
    }
    return {reader};
}

}  // namespace

std::string_view family_of(std::string_view pmu) {
    const auto mark = pmu.rfind('_');
    if (mark == std::string_view::npos) {
        return pmu;
    }
    const auto suffix = pmu.substr(mark + 1);
    // Short runs of hexadecimal letters are words: `amd_df`.
    const auto allowed = suffix.size() >= 4 ? "0123456789abcdef" : digits;
    const bool numbered = suffix.find_first_of(digits) != std::string_view::npos &&
                          suffix.find_first_not_of(allowed) == std::string_view::npos;
    return numbered ? pmu.substr(0, mark) : pmu;
}

std::vector<std::string> boxes_of(const FileTree& files, std::string_view name) {
    auto pmus = files.list(pmu_folder);
    const auto prefixed = "uncore_" + std::string(name);
    // `hisi_sccl1_l3c1` names one box, though `hisi_sccl1_l3c10` begins in the same way.
    for (const auto& exact : {std::string(name), prefixed}) {
        if (std::ranges::count(pmus, exact) != 0) {
            return {exact};
        }
    }
    std::erase_if(pmus, [&](const std::string& pmu) { return !is_box_of(pmu, name) && !is_box_of(pmu, prefixed); });
    std::ranges::stable_sort(pmus, {}, [](const std::string& pmu) { return pmu.size(); });
    return pmus;
}

std::vector<Unit> units_of(const FileTree& files, const std::string& box, const std::vector<int>& cpus) {
    auto readers = read_ranges(files, pmu_file(box, "cpumask"));
    if (readers.empty()) {
        readers = online_cpus(files);
    }
    std::vector<Unit> units;
    for (const int reader : readers) {
        if (holds(cpus, reader)) {
            units.push_back({reader, reader});
        } else if (const auto owner = std::ranges::find_first_of(cpus, cpus_served(files, box, reader, readers));
                   owner != cpus.end()) {
            units.push_back({reader, *owner});
        }
    }
    return units;
}

}  // namespace evkit::perf
