#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "runtime/formula/metric.hpp"
#include "runtime/formula/walk.hpp"

namespace evkit {
namespace {

using tables::Op;

enum class Binding : std::uint8_t { choice, either, exclusive, both, comparison, shift, sum, product, sign, atom };

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

/// Aliases built from aliases can double at each step; a formula this long helps nobody.
constexpr std::size_t max_expansion = 100000;

struct Text {
    std::string text;
    Binding binding = Binding::atom;
    double value = unknown;  ///< If the constants decide it.
};

struct Notation {
    Op op;
    std::string_view symbol;
    Binding binding;  ///< `atom` for a function.
};

constexpr std::array<Notation, 18> notations = {{
    {Op::add, "+", Binding::sum},
    {Op::subtract, "-", Binding::sum},
    {Op::multiply, "*", Binding::product},
    {Op::divide, "/", Binding::product},
    {Op::remainder, "%", Binding::product},
    {Op::shift_left, "<<", Binding::shift},
    {Op::less, "<", Binding::comparison},
    {Op::less_equal, "<=", Binding::comparison},
    {Op::greater, ">", Binding::comparison},
    {Op::greater_equal, ">=", Binding::comparison},
    {Op::equal, "==", Binding::comparison},
    {Op::not_equal, "!=", Binding::comparison},
    {Op::logical_and, "&", Binding::both},
    {Op::logical_or, "|", Binding::either},
    {Op::logical_xor, "^", Binding::exclusive},
    {Op::divide_or_zero, "d_ratio", Binding::atom},
    {Op::min, "min", Binding::atom},
    {Op::max, "max", Binding::atom},
}};

std::string bracketed(Text part, bool needed) { return needed ? "(" + part.text + ")" : std::move(part.text); }

std::string in_quotes(std::string_view name) {
    std::string text = "\"";
    for (const char c : name) {
        text += c == '"' || c == '\\' ? "\\" : "";
        text += c;
    }
    return text + '"';
}

struct Printer {
    const Core& core;
    const MetricDefinition& metric;
    const Constants& constants;
    const OperandWriter& write;
    const std::function<bool(std::string_view)>& is_counted;
    unsigned depth = 0;

    Text print() {
        check_depth(depth, metric);
        if (metric->formula.code.count == 0) {
            return {as_formula_name(metric.name())};
        }
        return walk_formula<Text>(metric.table, metric->formula, *this);
    }

    static Text number(double value) {
        if (std::isnan(value)) {
            return {"NaN"};
        }
        std::array<char, 32> digits{};
        const bool round = value == std::trunc(value) && std::abs(value) < 1e9;
        const auto end =
            round ? std::to_chars(digits.data(), digits.data() + digits.size(), static_cast<std::int32_t>(value))
                  : std::to_chars(digits.data(), digits.data() + digits.size(), value);
        return {std::string(digits.data(), end.ptr), value < 0 ? Binding::sign : Binding::atom, value};
    }

    [[nodiscard]] Text leaf(Op op, std::uint32_t /*index*/, const tables::Reference& reference) const {
        if (op == Op::operand) {
            return std::visit([&](const auto& operand) { return name(operand); },
                              find_operand(core, metric, reference, constants));
        }
        const std::string_view subject = metric.table.text(reference.spelling);
        if (op == Op::unit_count) {
            return write ? name(ConstantName{unit_count_name(core, metric.table, reference)})
                         : Text{"source_count(" + as_formula_name(subject) + ")"};
        }
        return {op == Op::has_event ? "has_event(" + as_formula_name(subject) + ")"
                                    : "strcmp_cpuid_str(" + in_quotes(subject) + ")",
                Binding::atom, ask(core, metric.table, op, reference) ? 1.0 : 0.0};
    }

    [[nodiscard]] Text name(const MetricDefinition& other) const {
        if (write && is_counted && (other->flags & tables::Metric::alias) != 0 && is_counted(other.name())) {
            return {write(other.name(), true)};
        }
        if (write || (other->flags & tables::Metric::alias) != 0) {
            if (Text text = Printer{core, other, constants, write, is_counted, depth + 1}.print();
                text.text.size() < max_expansion) {
                return text;
            }
        }
        return {as_formula_name(other.name())};
    }

    [[nodiscard]] Text name(const Event& event) const {
        return {write ? write(event.name, true) : as_formula_name(event.name)};
    }

    [[nodiscard]] Text name(const ConstantName& constant) const {
        return {write ? write(constant.name, false) : as_formula_name(constant.name), Binding::atom,
                find_constant(core, constants, constant.name).value_or(unknown)};
    }

    static Text operation(Op op, std::array<Text, 3>&& parts) {
        auto& [a, b, c] = parts;
        const double value = apply(op, a.value, b.value, c.value);
        if (op == Op::negate) {
            const bool loose = a.binding < Binding::atom;
            return {"-" + bracketed(std::move(a), loose), Binding::sign, value};
        }
        if (op == Op::select) {
            if (!std::isnan(b.value)) {
                return std::move(b.value != 0 ? a : c);
            }
            return {bracketed(a, a.binding == Binding::choice) + " if " + bracketed(b, b.binding == Binding::choice) +
                        " else " + c.text,
                    Binding::choice};
        }
        const Notation& notation =
            *std::find_if(notations.begin(), notations.end(), [&](const Notation& n) { return n.op == op; });
        const std::string symbol(notation.symbol);
        if (notation.binding == Binding::atom) {
            return {symbol + "(" + a.text + ", " + b.text + ")", Binding::atom, value};
        }
        const bool chained = a.binding == Binding::comparison && notation.binding == Binding::comparison;
        const bool loose = a.binding < notation.binding || chained;
        return {bracketed(std::move(a), loose) + " " + symbol + " " + bracketed(b, b.binding <= notation.binding),
                notation.binding, value};
    }
};

}  // namespace

std::string as_formula_name(std::string_view name) {
    const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; };
    const bool plain = !name.empty() && is_letter(name[0]) && name != "if" && name != "else" &&
                       std::all_of(name.begin(), name.end(),
                                   [&](char c) { return is_letter(c) || (c >= '0' && c <= '9') || c == '.'; });
    return plain ? std::string(name) : in_quotes(name);
}

std::string print_formula(const Core& core, const MetricDefinition& definition, const Constants& constants,
                          const OperandWriter& write, const std::function<bool(std::string_view alias)>& is_counted) {
    if (definition->formula.code.count == 0) {
        return {};
    }
    return Printer{core, definition, constants, write, is_counted}.print().text;
}

}  // namespace evkit
