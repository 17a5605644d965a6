#include "runtime/formula/metric.hpp"

#include <algorithm>

#include "runtime/events/resolve.hpp"
#include "runtime/formula/graph.hpp"
#include "runtime/formula/walk.hpp"
#include "runtime/layout/names.hpp"

namespace evkit {
namespace {

using Node = Graph::Node;
using tables::Op;

/// Things that belong to nodes, and matter only if their node survives folding.
template <typename Thing>
using Attached = std::vector<std::pair<Node, Thing>>;

class Binder {
public:
    Binder(const Core& core, const Constants& constants, const std::function<bool(std::string_view)>& is_counted)
        : core_(core), constants_(constants), is_counted_(is_counted) {}

    Metric bind(const MetricDefinition& definition) && {
        Metric metric{definition, std::string(definition.name()), core_.pmu(),
                      std::string(definition.table.text(definition->unit))};
        Node root = expand(definition);
        if (definition->scale != 1) {
            root = graph_.operation(Op::multiply, {root, graph_.number(definition->scale)});
        }
        const std::vector<bool> live = graph_.reached_from(root);
        const auto absence =
            std::find_if(absences_.begin(), absences_.end(), [&](const auto& a) { return live[a.first]; });
        if (absence != absences_.end()) {
            metric.absent = absence->second;
            return metric;
        }
        std::vector<Node> inputs;
        take_live(events_, live, metric.events, inputs);
        take_live(unknown_constants_, live, metric.constants, inputs);
        metric.program = graph_.compile(root, inputs);
        for (auto& [node, note] : notes_) {
            if (live[node] && std::find(metric.notes.begin(), metric.notes.end(), note) == metric.notes.end()) {
                metric.notes.push_back(std::move(note));
            }
        }
        metric.pmu = pmu_of(metric.events);
        return metric;
    }

private:
    /// Visits one formula, resolving each of its operands once.
    struct Visitor {
        Binder& binder;
        const MetricDefinition& metric;
        std::vector<std::optional<Node>> operands;

        [[nodiscard]] Node number(double value) const { return binder.graph_.number(value); }
        [[nodiscard]] Node operation(Op op, std::array<Node, 3> nodes) const {
            return binder.graph_.operation(op, nodes);
        }

        Node leaf(Op op, std::uint32_t index, const tables::Reference& reference) {
            if (op == Op::unit_count) {
                return binder.expand(ConstantName{unit_count_name(binder.core_, metric.table, reference)});
            }
            if (op != Op::operand) {
                return number(ask(binder.core_, metric.table, op, reference) ? 1 : 0);
            }
            operands.resize(std::max<std::size_t>(operands.size(), index + 1));
            if (!operands[index]) {
                operands[index] = std::visit([&](auto operand) { return binder.expand(std::move(operand)); },
                                             find_operand(binder.core_, metric, reference, binder.constants_));
            }
            return *operands[index];
        }
    };

    Node expand(const MetricDefinition& metric) {
        const auto done =
            std::find_if(expanded_.begin(), expanded_.end(), [&](const auto& e) { return e.second == metric; });
        if (done != expanded_.end()) {
            return done->first;
        }
        if ((metric->flags & tables::Metric::alias) != 0 && is_counted_(metric.name())) {
            return expanded_.emplace_back(counted_alias(metric), metric).first;
        }
        if ((metric->flags & tables::Metric::absent) != 0) {
            return absences_.emplace_back(graph_.input(), absence_of(metric)).first;
        }
        check_depth(++depth_, metric);
        Visitor visitor{*this, metric};
        const Node node = walk_formula<Node>(metric.table, metric->formula, visitor);
        --depth_;
        if (metric->note != 0) {
            notes_.emplace_back(node, metric.table.text(metric->note));
        }
        return expanded_.emplace_back(node, metric).first;
    }

    Node counted_alias(const MetricDefinition& alias) {
        Event sum{.name = std::string(alias.name()), .pmu = core_.pmu(), .unsupported = "it is not one event"};
        const Node node = expand(resolve_event(core_, alias.name(), smt_on(constants_)).value_or(std::move(sum)));
        if (alias->note != 0 && (alias->flags & tables::Metric::absent) == 0) {
            notes_.emplace_back(node, alias.table.text(alias->note));
        }
        return node;
    }

    Node expand(Event event) {
        const auto same = std::find_if(events_.begin(), events_.end(), [&](const auto& e) {
            return same_name(e.second.name, event.name) && e.second.config == event.config;
        });
        return same != events_.end() ? same->first : events_.emplace_back(graph_.input(), std::move(event)).first;
    }

    Node expand(ConstantName constant) {
        if (const auto known = find_constant(core_, constants_, constant.name)) {
            return graph_.number(*known);
        }
        const auto same = std::find_if(unknown_constants_.begin(), unknown_constants_.end(),
                                       [&](const auto& c) { return c.second == constant.name; });
        return same != unknown_constants_.end()
                   ? same->first
                   : unknown_constants_.emplace_back(graph_.input(), std::move(constant.name)).first;
    }

    template <typename Thing>
    static void take_live(Attached<Thing>& from, const std::vector<bool>& live, std::vector<Thing>& to,
                          std::vector<Node>& nodes) {
        for (auto& [node, thing] : from) {
            if (live[node]) {
                nodes.push_back(node);
                to.push_back(std::move(thing));
            }
        }
    }

    [[nodiscard]] std::string pmu_of(const std::vector<Event>& events) const {
        const auto rank = [&](const Event& event) {
            return event.pmu == core_.pmu() ? tables::PmuKind::core : event.kind;
        };
        const auto first = std::min_element(events.begin(), events.end(),
                                            [&](const Event& a, const Event& b) { return rank(a) < rank(b); });
        return first == events.end() ? core_.pmu() : first->pmu;
    }

    const Core& core_;
    const Constants& constants_;
    const std::function<bool(std::string_view)>& is_counted_;
    Graph graph_;
    Attached<MetricDefinition> expanded_;
    Attached<Event> events_;
    Attached<std::string> unknown_constants_;
    Attached<std::string> absences_;
    Attached<std::string> notes_;
    unsigned depth_ = 0;
};

}  // namespace

Metric bind_metric(const Core& core, const MetricDefinition& definition, const Constants& constants) {
    return bind_metric(core, definition, constants, [](std::string_view) { return false; });
}

Metric bind_metric(const Core& core, const MetricDefinition& definition, const Constants& constants,
                   const std::function<bool(std::string_view alias)>& is_counted) {
    return Binder(core, constants, is_counted).bind(definition);
}

}  // namespace evkit
