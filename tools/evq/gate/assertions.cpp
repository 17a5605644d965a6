#include "tools/evq/gate/assertions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <utility>

#include "runtime/base/text.hpp"
#include "tools/evq/output/numbers.hpp"

namespace evkit::tools {
namespace {

Assertion parse_assertion(const std::string& text) {
    // From the right, since an event's terms have '=' too.
    constexpr std::string_view signs = "<>=!";
    const std::string_view line = text;
    const std::size_t end = line.find_last_of(signs) + 1;
    const std::size_t start = line.substr(0, end).find_last_not_of(signs) + 1;
    const std::string_view relation = line.substr(start, end - start);
    std::string_view name = trimmed(line.substr(0, start));
    const bool quoted = name.size() > 2 && name.front() == '"' && name.find('"', 1) == name.size() - 1;
    name = quoted ? name.substr(1, name.size() - 2) : name;

    constexpr std::array<std::string_view, 6> relations{"<", "<=", ">", ">=", "==", "!="};
    if (name.empty() || std::ranges::find(relations, relation) == relations.end()) {
        throw UsageError(fmt::format(
            "--assert takes a name, one of < <= > >= == != and a number, in quotes: 'ipc > 1.5', not '{}'", text));
    }
    const bool terms = std::ranges::count(name, '/') == 2;
    if (!quoted && name.find_first_of(terms ? " <>&|()*+{}" : " <>&|()*+{}/,") != std::string_view::npos) {
        throw UsageError(fmt::format(
            "--assert takes one name, not '{}'; give a formula a name with --define, and each limit its own --assert",
            name));
    }
    const std::string_view number = trimmed(line.substr(end));
    const auto limit = typed_number(number);
    if (!limit) {
        throw UsageError(fmt::format("--assert needs a number such as 0.5 or 2e9, with no unit, after the {}, not '{}'",
                                     relation, number));
    }
    return {std::string(trimmed(line)), std::string(name), std::string(relation), *limit};
}

bool keeps_limit(double value, const Assertion& assertion) {
    const std::string& relation = assertion.relation;
    if (value == assertion.limit) {
        return relation.ends_with('=') && relation != "!=";
    }
    return relation == "!=" || relation.starts_with(value < assertion.limit ? '<' : '>');
}

std::string asserted_value_text(double value, double limit) {
    std::string text = figure_text(value);
    // Rounding must not hide on which side of the limit it is.
    if (value != limit && std::abs(value - limit) < 1e-3 * std::abs(limit) && value != std::trunc(value)) {
        text.clear();
        append_number(text, value);
    }
    return text;
}

Report without_gate_notices(Report report) {
    std::erase_if(report.notices, is_gate_notice);
    return report;
}

}  // namespace

std::vector<Assertion> assertions_of(const Arguments& arguments) {
    std::vector<Assertion> assertions;
    for (const std::string& text : arguments.values(assert_option.name)) {
        assertions.push_back(parse_assertion(text));
    }
    return assertions;
}

std::vector<std::string> asserted_names(const std::vector<Assertion>& assertions) {
    std::vector<std::string> names(assertions.size());
    std::ranges::transform(assertions, names.begin(), &Assertion::name);
    return names;
}

bool is_gate_notice(const Notice& notice) { return notice.cause.starts_with("the gate '"); }

void AssertingWriter::Tally::count(bool passed, const std::string& what) {
    if (values == 0 || (!passed && failures == 0)) {
        detail = what;
    }
    ++values;
    failures += passed ? 0 : 1;
}

/// False if no figure has the name.
bool AssertingWriter::Tally::judge(const std::vector<Figure>& figures, const std::string& place) {
    const auto is_named = [&](const Figure& figure) { return answers_to(figure, assertion.name); };
    const auto named = std::ranges::count_if(figures, is_named);
    for (const Figure& figure : figures) {
        if (!is_named(figure)) {
            continue;
        }
        const std::string subject = spelling_of(figure) + (named > 1 ? " on " + figure.pmu : "") + place;
        if (figure.value) {
            count(keeps_limit(*figure.value, assertion),
                  fmt::format("{} is {}{}{}", subject, asserted_value_text(*figure.value, assertion.limit),
                              figure.unit.empty() ? "" : " ", figure.unit));
        } else {
            count(false, fmt::format("{} has no value ({})", subject, figure.reason));
        }
    }
    return named > 0;
}

AssertingWriter::AssertingWriter(std::vector<Assertion> assertions, Gap gap, ReportWriter& next)
    : gap_(gap), next_(next) {
    for (Assertion& assertion : assertions) {
        tallies_.push_back({.assertion = std::move(assertion)});
    }
}

void AssertingWriter::begin(const Report& report) { next_.begin(without_gate_notices(report)); }

void AssertingWriter::add(const Sample& sample) {
    next_.add(sample);
    if (tallies_.empty()) {
        return;
    }
    const std::vector<Figure> figures = figures_of(sample);
    const std::string place = (sample.scope.empty() ? "" : " in " + sample.scope) +
                              (sample.time ? fmt::format(" at {:.3f} s", *sample.time) : "");
    for (Tally& tally : tallies_) {
        const std::string& name = tally.assertion.name;
        if (!is_time_name(name) && !tally.judge(figures, place) && gap_ == Gap::not_measured) {
            tally.count(false, fmt::format("there is no metric or event {}{}", name, place));
        }
    }
}

void AssertingWriter::end(const Report& report) {
    for (Tally& tally : tallies_) {
        tally.judge(times_of(report), "");
    }
    Report judged = without_gate_notices(report);
    for (const GateResult& result : results()) {
        judged.notices.push_back({gate_sentence(result), ""});
    }
    next_.end(judged);
}

std::vector<GateResult> AssertingWriter::results() const {
    std::vector<GateResult> results;
    for (const Tally& tally : tallies_) {
        std::string detail = tally.values > 0 ? tally.detail : "the report has no " + tally.assertion.name;
        detail += tally_text(tally.failures, tally.values);
        results.push_back({tally.assertion.text, tally.values > 0 && tally.failures == 0, std::move(detail)});
    }
    return results;
}

}  // namespace evkit::tools
