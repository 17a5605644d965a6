#include <fmt/core.h>

#include <cstddef>
#include <utility>

#include "runtime/backends/planning.hpp"
#include "tools/evq/compare/command_words.hpp"
#include "tools/evq/compare/diversion.hpp"
#include "tools/evq/compare/sides.hpp"
#include "tools/evq/plan/quoting.hpp"
#include "tools/evq/request_options.hpp"
#include "tools/evq/reserve.hpp"
#include "tools/evq/stat/progress.hpp"
#include "tools/evq/stat/reporter.hpp"
#include "tools/evq/stat/setup.hpp"
#include "tools/evq/stat/signals.hpp"

namespace evkit::tools {
namespace {

class KeptReport final : public ReportWriter {
public:
    void begin(const Report& /*report*/) override {}
    void add(const Sample& sample) override { report_.samples.push_back(sample); }
    void end(const Report& report) override {
        std::vector<Sample> samples = std::move(report_.samples);
        report_ = report;
        report_.samples = std::move(samples);
    }

    Report take() { return std::move(report_); }

private:
    Report report_;
};

struct Contender {
    Settings settings;
    std::vector<Measurement> runs;
    Ending ending;
};

Contender contender_for(Arguments arguments, std::vector<std::string> command) {
    arguments.operands = std::move(command);
    return {.settings = settings_of(arguments)};
}

void check_outcome(Contender& contender, const Outcome& outcome, bool may_fail) {
    if (SignalRelay::interruption() != 0) {
        throw Error(Error::Kind::system, "the runs were interrupted");
    }
    if (outcome.status != 0 && !may_fail) {
        throw Error(Error::Kind::system,
                    fmt::format("{} exited with {}", posix_line(contender.settings.command), outcome.status),
                    "if it is meant to, add --ignore-failure");
    }
    if (contender.ending.outcome.value_or(Outcome()).status == 0) {
        contender.ending.outcome = outcome;
    }
}

// In the order AB BA AB, so that a machine that warms up or slows down favours neither.
void run_by_turns(Backend& backend, const Plan& plan, std::array<Contender, 2>& contenders, bool may_fail) {
    const std::size_t warmups = contenders[0].settings.warmups;
    const std::size_t repeats = contenders[0].settings.repeats.value_or(1);
    const SignalRelay relay(true);
    const OutputDiversion diversion;
    Progress progress(2 * (warmups + repeats));
    for (std::size_t turn = 0; turn < 2 * (warmups + repeats); ++turn) {
        const std::size_t round = turn / 2;
        const std::size_t side = (turn + round) % 2;
        const char letter = side == 0 ? 'A' : 'B';
        progress.show(round < warmups ? fmt::format("warm-up {} of {}, {}", round + 1, warmups, letter)
                                      : fmt::format("run {} of {}, {}", round - warmups + 1, repeats, letter));
        Contender& contender = contenders.at(side);
        Measurement run = measure(backend, plan, contender.settings, nullptr);
        check_outcome(contender, run.outcome.value_or(Outcome()), may_fail);
        if (round >= warmups) {
            contender.runs.push_back(std::move(run));
        }
    }
}

}  // namespace

std::array<Side, 2> measured_sides(const Arguments& arguments, const std::vector<RegressionLimit>& limits,
                                   const std::function<void()>& before_runs) {
    const CommandPair commands = two_commands(arguments.operands);
    std::array contenders{contender_for(arguments, commands[0]), contender_for(arguments, commands[1])};
    const Settings& shared = contenders[0].settings;
    const Context context(arguments);
    Source source = choose_source(context, arguments, shared);
    const Extent extent = settle_extent(context, arguments, shared, source.cpu);
    const Request request = request_of(source.cpu, arguments, limited_names(limits));
    for (const RegressionLimit& limit : limits) {
        for (const Metric& metric : request.metrics) {
            if (const Figure figure{.kind = Figure::Kind::metric, .name = metric.name, .unit = metric.unit};
                answers_to(figure, limit.name)) {
                direction_under(limit, figure);  // A limit that lacks its sign costs no runs.
            }
        }
    }
    const FittedPlan fitted = fit_plan(*source.backend, source.cpu, request, shared.kind,
                                       without_reserved(arguments.values("reserve"), source.cpu, request));
    add_notices(source.notices, fitted.notices);
    for (const Contender& contender : contenders) {
        check_target(*source.backend, contender.settings);
    }
    before_runs();
    try {
        run_by_turns(*source.backend, fitted.plan, contenders, arguments.has("ignore-failure"));
    } catch (const Error&) {
        SignalRelay::share_fate(SignalRelay::interruption());
        throw;
    }

    const auto side_of = [&](Contender& contender) {
        Tabulator tabulator(request, fitted.plan, extent, source.cpu.constants,
                            !source.backend->capabilities().simulated);
        KeptReport kept;
        Reporter reporter(opening_report(source, contender.settings, extent), contender.settings, tabulator, kept);
        for (const Measurement& run : contender.runs) {
            reporter.add_run(run);
        }
        contender.ending.notices = caveats(source, extent, tabulator);
        reporter.finish(contender.ending);
        return Side{posix_line(contender.settings.command), kept.take()};
    };
    return {side_of(contenders[0]), side_of(contenders[1])};
}

}  // namespace evkit::tools
