// Seeded random formulas, held against a tree that knows nothing of the parser, the linker or the bytecode.
#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/formula/metric.hpp"
#include "tests/unit/runtime/toy.hpp"

namespace evkit::formula_properties {
namespace {

constexpr int formula_count = 300;

using Value = std::optional<double>;
using Values = std::map<std::string, Value>;

struct Tree {
    std::string word;  ///< An operator, a function, a number or a name.
    std::vector<Tree> parts;
};

template <typename Choices>
auto pick(const Choices& choices, std::mt19937& random) {
    return choices.at(random() % choices.size());
}

Tree grow(int depth, std::mt19937& random) {
    constexpr std::array leaves = {"loads", "stores", "loads:c1", "smt_on", "accesses", "0", "1", "3", "0.1", "2.5e10"};
    constexpr std::array words = {"+", "+",  "-",  "-",  "*", "*", "/", "/",   "%",   "<<",      "<",      "<=",
                                  ">", ">=", "==", "!=", "&", "|", "^", "min", "max", "d_ratio", "negate", "if"};
    if (depth == 0 || random() % 6 == 0) {
        return {pick(leaves, random)};
    }
    Tree tree{pick(words, random)};
    const std::size_t count = tree.word == "if" ? 3 : 2 - static_cast<std::size_t>(tree.word == "negate");
    while (tree.parts.size() < count) {
        tree.parts.push_back(grow(depth - 1, random));
    }
    return tree;
}

bool is_number(const Tree& tree) { return tree.word.front() >= '0' && tree.word.front() <= '9'; }

/// With every bracket, so that precedence plays no part.
std::string spell(const Tree& tree) {
    const auto part = [&](std::size_t index) { return "(" + spell(tree.parts[index]) + ")"; };
    if (tree.parts.empty()) {
        return is_number(tree) ? tree.word : '"' + tree.word + '"';
    }
    if (tree.parts.size() != 2) {
        return tree.word == "if" ? part(0) + " if " + part(1) + " else " + part(2) : "-" + part(0);
    }
    const bool is_function = tree.word == "min" || tree.word == "max" || tree.word == "d_ratio";
    return is_function ? tree.word + "(" + part(0) + ", " + part(1) + ")" : part(0) + tree.word + part(1);
}

Value combine(const std::string& word, double a, double b) {
    const std::map<std::string_view, double> results = {
        {"+", a + b},
        {"-", a - b},
        {"*", a * b},
        {"/", b == 0 ? no_value : a / b},
        {"d_ratio", b == 0 ? 0 : a / b},
        {"%", std::fmod(std::trunc(a), std::trunc(b))},
        {"<<", std::trunc(a) * std::pow(2, std::trunc(b))},
        {"min", std::min(a, b)},
        {"max", std::max(a, b)},
        {"<", a < b},
        {"<=", a <= b},
        {">", a > b},
        {">=", a >= b},
        {"==", a == b},
        {"!=", a != b},
        {"&", a != 0 && b != 0},
        {"|", a != 0 || b != 0},
        {"^", (a != 0) != (b != 0)},
    };
    return std::isnan(results.at(word)) ? std::nullopt : Value(results.at(word));
}

Value walk(const Tree& tree, const Values& values) {
    if (tree.word == "accesses") {
        return walk({"+", {{"loads"}, {"stores"}}}, values);
    }
    if (tree.parts.empty()) {
        return is_number(tree) ? std::stod(tree.word) : values.at(tree.word);
    }
    const Value a = walk(tree.parts[0], values);
    if (tree.word == "negate") {
        return a ? Value(-*a) : a;
    }
    const Value b = walk(tree.parts[1], values);
    if (tree.word == "if") {
        return b && *b == 0 ? walk(tree.parts[2], values) : (b ? a : b);
    }
    if (tree.word == "&" && (a == 0.0 || b == 0.0)) {
        return 0;
    }
    if (tree.word == "|" && (a.value_or(0) != 0 || b.value_or(0) != 0)) {
        return 1;
    }
    return a && b ? combine(tree.word, *a, *b) : std::nullopt;
}

Values draw_values(std::mt19937& random) {
    constexpr std::array<Value, 8> counts = {std::nullopt, 0, 1, 2, 3, 7.5, 40, 1e12};
    return {{"loads", pick(counts, random)},
            {"stores", pick(counts, random)},
            {"loads:c1", pick(counts, random)},
            {"smt_on", random() % 2}};
}

/// The toy CPU with one more metric for each formula.
class Compiled {
public:
    explicit Compiled(const std::vector<std::string>& formulas) : catalog_({toy::compile(source_of(formulas))}) {}

    [[nodiscard]] std::string print(int index) const { return print_formula(core_, definition(index), {}); }

    [[nodiscard]] Value run(int index, const Values& values, const Constants& folded = {}) const {
        const Metric metric = bind_metric(core_, definition(index), folded);
        std::vector<double> inputs;
        inputs.reserve(metric.program.value_count());
        for (const Event& event : metric.events) {
            inputs.push_back(values.at(event.name).value_or(no_value));
        }
        for (const std::string& constant : metric.constants) {
            inputs.push_back(values.at(constant).value_or(no_value));
        }
        inputs.resize(metric.program.value_count());
        const double result = metric.program.run(inputs);
        return std::isnan(result) ? std::nullopt : Value(result);
    }

private:
    static std::string source_of(const std::vector<std::string>& formulas) {
        std::string source = toy::source() + "cpu probe : toy {\n";
        for (std::size_t index = 0; index < formulas.size(); ++index) {
            source += "metric m" + std::to_string(index) + " = " + formulas[index] + ";\n";
        }
        return source + "}";
    }

    [[nodiscard]] MetricDefinition definition(int index) const {
        return core_.metrics_named("m" + std::to_string(index)).at(0);
    }

    Catalog catalog_;
    Core core_ = catalog_.select("probe").cores.front();
};

struct Forest {
    explicit Forest(unsigned seed) : random(seed) {
        for (int index = 0; index < formula_count; ++index) {
            texts.push_back(spell(trees.emplace_back(grow(1 + index % 4, random))));
        }
    }

    std::mt19937 random;
    std::vector<Tree> trees;
    std::vector<std::string> texts;
};

TEST_CASE("bytecode gives what a walk of the tree does, with constants folded or not") {
    Forest forest(1);
    const Compiled compiled(forest.texts);
    int with_value = 0;
    for (int index = 0; index < formula_count; ++index) {
        CAPTURE(forest.texts[index]);
        for (int trial = 0; trial < 3; ++trial) {
            const Values values = draw_values(forest.random);
            const Value expected = walk(forest.trees[index], values);
            CHECK(compiled.run(index, values) == expected);
            CHECK(compiled.run(index, values, {{"smt_on", values.at("smt_on").value_or(0)}}) == expected);
            with_value += expected ? 1 : 0;
        }
    }
    CHECK(with_value > formula_count);
    CHECK(with_value < 3 * formula_count);
}

TEST_CASE("printing and reparsing a formula changes neither its text nor its value") {
    Forest forest(2);
    const Compiled first(forest.texts);
    std::vector<std::string> printed;
    printed.reserve(formula_count);
    for (int index = 0; index < formula_count; ++index) {
        printed.push_back(first.print(index));
    }
    const Compiled second(printed);
    for (int index = 0; index < formula_count; ++index) {
        CAPTURE(forest.texts[index]);
        CHECK(second.print(index) == printed[index]);
        for (int trial = 0; trial < 3; ++trial) {
            const Values values = draw_values(forest.random);
            CHECK(second.run(index, values) == walk(forest.trees[index], values));
        }
    }
}

}  // namespace
}  // namespace evkit::formula_properties
