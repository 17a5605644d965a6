#include <algorithm>
#include <array>

#include "runtime/formula/walk.hpp"
#include "runtime/layout/names.hpp"
#include "runtime/schedule/topdown_tree.hpp"

namespace evkit {
namespace {

using tables::Op;

/// The definition that holds a metric's threshold. Arm gives none, so its roots take those of their portable namesakes.
std::optional<MetricDefinition> threshold_holder(const Core& core, const Metric& metric) {
    if (metric.definition->threshold.code.count != 0) {
        return metric.definition;
    }
    for (const MetricDefinition& other : core.metrics_named(metric.name)) {
        if (other.table->layer == tables::Layer::builtin && other->threshold.code.count != 0 &&
            is_percentage(metric.unit) && is_percentage(other.table.text(other->unit))) {
            return other;
        }
    }
    return std::nullopt;
}

struct ThresholdBinder {
    const Core& core;
    const MetricDefinition& holder;
    const Metric& judged;
    const std::vector<Metric>& metrics;
    const Constants& constants;

    static Threshold number(double value) { return {{.number = value}}; }

    static Threshold operation(Op op, std::array<Threshold, 3> parts) {
        Threshold code = std::move(parts[0]);
        code.insert(code.end(), parts[1].begin(), parts[1].end());
        code.insert(code.end(), parts[2].begin(), parts[2].end());
        code.push_back({.op = op});
        return code;
    }

    [[nodiscard]] Threshold leaf(Op op, std::uint32_t /*index*/, const tables::Reference& reference) const {
        if (op == Op::unit_count) {
            return term(ConstantName{unit_count_name(core, holder.table, reference)});
        }
        if (op != Op::operand) {
            return number(ask(core, holder.table, op, reference) ? 1 : 0);
        }
        return std::visit([&](const auto& operand) { return term(operand); },
                          find_operand(core, holder, reference, constants));
    }

    static Threshold term(const Event& /*event*/) { return number(no_value); }

    [[nodiscard]] Threshold term(const ConstantName& constant) const {
        return number(find_constant(core, constants, constant.name).value_or(no_value));
    }

    [[nodiscard]] Threshold term(const MetricDefinition& wanted) const {
        const Table& home = holder == judged.definition ? wanted.table : judged.definition.table;
        const auto found = std::ranges::find_if(metrics, [&](const Metric& metric) {
            const bool of_this_core = metric.pmu == judged.pmu || metric.pmu == core.pmu();
            return of_this_core && metric.definition.table == home && same_name(metric.name, wanted.name());
        });
        if (found == metrics.end()) {
            return number(no_value);
        }
        return {{Op::operand, wanted->scale, static_cast<std::size_t>(found - metrics.begin())}};
    }
};

}  // namespace

void bind_thresholds(TopdownTree& tree, const std::vector<Metric>& metrics, const Constants& constants) {
    for (const TopdownNode& node : tree.nodes) {
        Threshold& threshold = tree.thresholds.emplace_back();
        if (!node.metric) {
            continue;
        }
        if (const auto holder = threshold_holder(*tree.core, metrics[*node.metric])) {
            const ThresholdBinder binder{*tree.core, *holder, metrics[*node.metric], metrics, constants};
            threshold = walk_formula<Threshold>(holder->table, (*holder)->threshold, binder);
        }
    }
}

}  // namespace evkit
