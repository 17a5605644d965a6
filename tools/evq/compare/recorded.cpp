#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>

#include "runtime/base/error.hpp"
#include "tools/evq/compare/sides.hpp"
#include "tools/evq/eval/load.hpp"

namespace evkit::tools {
namespace {

/// Keeps one sample for each scope, however long the recording is.
class IntervalSums final : public ReportWriter {
public:
    explicit IntervalSums(std::string file) : file_(std::move(file)) {}

    void begin(const Report& /*report*/) override {}

    void add(const Sample& sample) override {
        const auto [place, is_new] = places_.try_emplace(sample.scope, samples_.size());
        if (is_new) {
            samples_.push_back(sample);
        } else if (sample.time) {
            add_interval(samples_[place->second], sample);
        } else if (samples_[place->second].time) {
            samples_[place->second] = sample;  // The recording has its own total.
        } else {
            throw Error(Error::Kind::bad_argument, file_ + " holds several runs", "give each a file of its own");
        }
    }

    void end(const Report& report) override { report_ = report; }

    Report finish(Evaluation& evaluation) && {
        for (Sample& sample : samples_) {
            if (sample.time) {
                evaluation.recompute(sample);
                add_notice(report_.notices, {"the intervals were summed", ""});
            }
        }
        if (gaps_) {
            add_notice(report_.notices, {"some events were not counted in every interval, and their sums lack those",
                                         "perf shows this for a command that slept all through an interval"});
        }
        report_.samples = std::move(samples_);
        return std::move(report_);
    }

private:
    void add_interval(Sample& total, const Sample& interval) {
        const auto is_same_event = [](const EventRow& a, const EventRow& b) { return a.name == b.name; };
        if (!std::ranges::equal(total.events, interval.events, is_same_event)) {
            throw Error(Error::Kind::bad_argument,
                        "the intervals of " + file_ + " have different events, so they cannot be summed");
        }
        for (std::size_t i = 0; i < total.events.size(); ++i) {
            EventRow& sum = total.events[i];
            const EventRow& row = interval.events[i];
            gaps_ |= sum.value.has_value() != row.value.has_value();
            if (sum.value && row.value) {
                sum.value = *sum.value + *row.value;
                sum.raw.reset();
                sum.coverage = std::min(sum.coverage, row.coverage);
                sum.status = std::max(sum.status, row.status);
            } else if (row.value) {
                sum = row;
            }
        }
        total.duration =
            total.duration && interval.duration ? std::optional(*total.duration + *interval.duration) : std::nullopt;
    }

    std::string file_;
    std::map<std::string, std::size_t> places_;
    std::vector<Sample> samples_;
    Report report_;
    bool gaps_ = false;
};

}  // namespace

Side recorded_side(const Arguments& arguments, const std::string& path, const std::vector<RegressionLimit>& limits) {
    const std::string name = path == "-" ? "standard input" : path;
    Evaluation evaluation(arguments, {path}, limited_names(limits));
    IntervalSums sums(name);
    evaluation.write(sums);
    return {name, std::move(sums).finish(evaluation)};
}

}  // namespace evkit::tools
