#include "runtime/backends/linux/identity.hpp"

#include <doctest/doctest.h>

#include "tests/unit/backends/stand_in.hpp"

using namespace evkit;
using test::Tree;

namespace {

void set_midrs(const Tree& tree, const std::vector<std::string>& midrs) {
    tree.write("/sys/devices/system/cpu/online", "0-" + std::to_string(midrs.size() - 1));
    for (std::size_t cpu = 0; cpu < midrs.size(); ++cpu) {
        tree.write(perf::cpu_file(static_cast<int>(cpu), "regs/identification/midr_el1"), "0x00000000" + midrs[cpu]);
    }
}

}  // namespace

TEST_CASE("lists of ranges") {
    CHECK(perf::parse_ranges("0-2,8,10-11") == std::vector{0, 1, 2, 8, 10, 11});
    for (const char* bad : {"", "x", "3-1", "1-", "-1", "1,,2", "0-99999999999"}) {
        CHECK(perf::parse_ranges(bad).empty());
    }
}

TEST_CASE("an x86 id takes in the extended family and model") {
    const Tree tree;
    const auto id = [&](const char* vendor, std::uint32_t signature) {
        return perf::x86_machine(tree.files(), vendor, signature).core_types.at(0).cpu_id;
    };
    CHECK(id("GenuineIntel", 0x50654) == "GenuineIntel-6-55-4");
    CHECK(id("GenuineIntel", 0x906ea) == "GenuineIntel-6-9E-A");
    CHECK(id("AuthenticAMD", 0xa20f10) == "AuthenticAMD-25-21-0");
}

TEST_CASE("a hybrid x86 has a core type for each PMU with a CPU online") {
    const Tree tree;
    tree.add_pmu("cpu_core", 4, {{"cpus", "0-1"}});
    tree.add_pmu("cpu_atom", 10, {{"cpus", "2-3"}});
    const auto types = perf::x86_machine(tree.files(), "GenuineIntel", 0x90672).core_types;
    REQUIRE(types.size() == 2);
    CHECK(types[1].pmu == "cpu_atom");
    CHECK(types[1].cpus == std::vector{2, 3});

    tree.add_pmu("cpu_atom", 10, {{"cpus", ""}});
    CHECK(perf::x86_machine(tree.files(), "GenuineIntel", 0x90672).core_types.size() == 1);
}

TEST_CASE("Arm cores are known by their MIDR") {
    const Tree tree;
    SUBCASE("big.LITTLE, with a system PMU") {
        set_midrs(tree, {"412fd050", "412fd050", "414fd0b0"});
        tree.add_pmu("armv8_cortex_a55", 8, {{"cpus", "0-1"}});
        tree.add_pmu("armv8_cortex_a76", 9, {{"cpus", "2"}});
        tree.add_pmu("arm_cmn_0", 11, {{"cpumask", "0"}, {"identifier", "43401"}});
        const auto machine = perf::midr_machine(tree.files());
        REQUIRE(machine.core_types.size() == 2);
        CHECK(machine.core_types[0].cpu_id == "0x412fd050");
        CHECK(machine.core_types[1].cpu_id == "0x414fd0b0");
        CHECK(machine.core_types[1].pmu == "armv8_cortex_a76");
        CHECK(machine.device_ids == std::vector<std::string>{"43401"});
    }
    SUBCASE("without a PMU") {
        set_midrs(tree, {"414fd0c1", "414fd0c1"});
        const auto type = perf::midr_machine(tree.files()).core_types.at(0);
        CHECK(type.cpu_id == "0x414fd0c1");
        CHECK(type.pmu == "cpu");
    }
    SUBCASE("one PMU over unlike cores has no id") {
        set_midrs(tree, {"412fd050", "414fd0b0"});
        tree.add_pmu("armv8_pmuv3", 8, {{"cpus", "0-1"}});
        CHECK(perf::midr_machine(tree.files()).core_types.at(0).cpu_id.empty());
    }
    SUBCASE("without sysfs") { CHECK(perf::midr_machine(tree.files()).core_types.at(0).cpu_id.empty()); }
}

TEST_CASE("constants are read, and those that sysfs lacks are left out") {
    const Tree tree;
    CHECK(perf::topology_constants(tree.files()).empty());

    tree.write("/sys/devices/system/cpu/online", "0-7");
    for (int cpu = 0; cpu < 8; ++cpu) {
        tree.write(perf::cpu_file(cpu, "topology/thread_siblings_list"),
                   std::to_string(cpu % 4) + "," + std::to_string(cpu % 4 + 4));
        tree.write(perf::cpu_file(cpu, "topology/core_siblings_list"), cpu % 4 < 2 ? "0-1,4-5" : "2-3,6-7");
    }
    tree.add_pmu("uncore_cha_0", 20);
    tree.add_pmu("uncore_cha_1", 21);
    tree.add_pmu("armv8_pmuv3_0", 8, {{"caps/slots", "0x00000000"}});
    const Constants expected{{"uncore_cha_units", 2}, {"num_cpus", 8}, {"num_cores", 4},
                             {"threads_per_core", 2}, {"smt_on", 1},   {"num_packages", 2},
                             {"chas_per_socket", 2}};
    CHECK(perf::topology_constants(tree.files()) == expected);

    tree.add_pmu("armv8_pmuv3_0", 8, {{"caps/slots", "0x00000005"}});
    CHECK(perf::topology_constants(tree.files()).at("slots") == 5);
}
