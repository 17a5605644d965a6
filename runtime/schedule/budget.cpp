// The scheduler's only use of the tables: which counters a PMU has.
#include "runtime/schedule/plan.hpp"

namespace evkit {
namespace {

using tables::CounterSet;
using tables::general_counters;

constexpr CounterSet assumed_counters = 0xf;

CounterSet listed_counters(const Cpu& cpu, std::string_view pmu) {
    const bool smt = smt_on(cpu.constants);
    for (const Core& core : cpu.cores) {
        if (core.pmu() == pmu) {
            return core.counters(pmu, smt);
        }
    }
    for (const Core& core : cpu.cores) {
        if (const CounterSet counters = core.counters(pmu, smt); counters != 0) {
            return counters;
        }
    }
    return 0;
}

/// What an event shows of a PMU whose general counters the tables do not list.
CounterSet implied_counters(const Event& event) {
    if (event.kind != tables::PmuKind::uncore) {
        return assumed_counters;
    }
    const bool takes_any = (event.counters & general_counters) == general_counters;
    return takes_any ? (event.counters & ~general_counters) | assumed_counters : event.counters;
}

}  // namespace

CounterBudget full_budget(const Cpu& cpu, const Request& request) {
    CounterBudget implied;
    for (const Core& core : cpu.cores) {
        implied[core.pmu()] = assumed_counters;
    }
    const auto note = [&](const std::vector<Event>& events) {
        for (const Event& event : events) {
            if (event.kind != tables::PmuKind::software) {
                implied[event.pmu] |= implied_counters(event);
            }
        }
    };
    for (const Metric& metric : request.metrics) {
        note(metric.events);
    }
    for (const std::vector<Event>& events : request.events) {
        note(events);
    }
    note(request.leaders);
    for (auto& [pmu, counters] : implied) {
        const CounterSet listed = listed_counters(cpu, pmu);
        counters = (listed & general_counters) != 0 ? listed : listed | counters;
    }
    return implied;
}

Plan schedule(const Cpu& cpu, const Request& request, const CounterBudget& budget) {
    CounterBudget complete = budget;
    complete.merge(full_budget(cpu, request));
    return schedule_within(request, complete);
}

}  // namespace evkit
