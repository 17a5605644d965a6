#include "tools/evq/stat/passes.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "runtime/backends/counts.hpp"

namespace evkit::tools {
namespace {

Readings unmeasured(const Plan& plan) {
    Readings readings;
    for (const Plan::Group& group : plan.groups) {
        auto& row = readings.emplace_back();
        for (const Plan::Slot& slot : group.slots) {
            row.push_back(missing_reading(Status::not_counted, slot.event.mode, "evq was interrupted before its run"));
        }
    }
    return readings;
}

}  // namespace

std::vector<Pass> passes_of(const Plan& plan, bool multiplex) {
    std::vector<Pass> passes(1);
    std::map<std::string, std::size_t> taken;
    for (std::size_t place = 0; place < plan.groups.size(); ++place) {
        const std::size_t pass = multiplex ? 0 : taken[plan.groups[place].pmu]++;
        passes.resize(std::max(passes.size(), pass + 1));
        passes[pass].plan.groups.push_back(plan.groups[place]);
        passes[pass].places.push_back(place);
    }
    return passes;
}

Measurement combine(const Plan& plan, const std::vector<Pass>& passes, std::vector<Measurement> measurements) {
    Measurement whole;
    for (const CpuReadings& part : measurements.front().counts.parts) {
        whole.counts.parts.push_back({part.cpu, unmeasured(plan)});
    }
    const std::size_t count = measurements.size();
    for (std::size_t pass = 0; pass < count; ++pass) {
        Measurement& one = measurements[pass];
        for (CpuReadings& part : one.counts.parts) {
            const auto same = std::ranges::find(whole.counts.parts, part.cpu, &CpuReadings::cpu);
            for (std::size_t group = 0; same != whole.counts.parts.end() && group < part.readings.size(); ++group) {
                same->readings[passes[pass].places[group]] = std::move(part.readings[group]);
            }
        }
        whole.counts.time += one.counts.time / static_cast<double>(count);
        whole.counts.duration += one.counts.duration / static_cast<double>(count);
        if (one.outcome) {
            Outcome& outcome = whole.outcome ? *whole.outcome : whole.outcome.emplace();
            outcome.user_ns += one.outcome->user_ns / count;
            outcome.system_ns += one.outcome->system_ns / count;
        }
        add_notices(whole.notices, one.notices);
    }
    return whole;
}

}  // namespace evkit::tools
