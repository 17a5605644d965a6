// Sampling through perf_event_open.
#include "runtime/sampling/sampler.hpp"

#include <algorithm>
#include <cerrno>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "runtime/backends/counts.hpp"
#include "runtime/backends/linux/backend.hpp"
#include "runtime/backends/linux/diagnosis.hpp"
#include "runtime/backends/linux/software.hpp"
#include "runtime/backends/linux/tasks.hpp"
#include "runtime/base/text.hpp"
#include "runtime/sampling/linux/taps.hpp"

namespace evkit::sampling {
namespace {

// Primes, so that sampling does not fall into step with a timer or a loop. Several events share the higher rate.
constexpr std::uint64_t usual_frequency = 3989;
constexpr std::uint64_t least_usual_frequency = 997;

constexpr std::size_t usual_buffer = std::size_t{512} << 10U;
constexpr std::size_t stacks_buffer = std::size_t{2} << 20U;

const tables::Traits* traits_of(const Cpu& cpu, const Event& event) {
    for (const Core& core : cpu.cores) {
        const auto found = core.pmu() == event.pmu ? core.find_event(event.table_name) : std::nullopt;
        if (const auto* definition = found ? std::get_if<EventDefinition>(&*found) : nullptr) {
            return &definition->table.traits(*definition->record);
        }
    }
    return nullptr;
}

/// Applies perf's `:pp` and `period=N`, which mean nothing to counting and so are left in the name.
void obey_spelling(std::string_view name, Stream& stream) {
    constexpr std::string_view period = "period=";
    for (std::size_t at = name.find_first_of(":/,"); at != std::string_view::npos;) {
        const std::size_t end = name.find_first_of(":/,", at + 1);
        const std::string_view word = name.substr(at + 1, end - at - 1);
        if (word.starts_with(period)) {
            stream.period = parse_integer(word.substr(period.size())).value_or(stream.period);
        } else if (word.find_first_not_of("ukpP") == std::string_view::npos &&
                   word.find_first_of("pP") != std::string_view::npos) {
            const auto asked = static_cast<unsigned>(std::ranges::count(word, 'p'));
            stream.precision = asked == 0 ? 3 : std::min(asked, 3U);
        }
        at = end;
    }
}

class SamplingSession final : public Session {
public:
    SamplingSession(perf::Kernel& kernel, const Cpu& cpu, const Plan& plan, const Target& target,
                    const Options& options, Profile& profile)
        : kernel_(kernel),
          files_(kernel.files()),
          encoder_(files_),
          profile_(profile),
          groups_(plan.groups.size()),
          waits_for_exec_(target.kind == Target::Kind::command && !target.paused),
          cpus_(target.kind == Target::Kind::cpus && !target.ids.empty() ? target.ids : perf::online_cpus(files_)),
          records_(profile, options.threads),
          collector_(kernel, cpus_, buffer_for(options), records_),
          taps_(kernel, taps_for(cpu, plan, options), options.stacks) {
        attach(target);
        require_a_tap();
        for (const Tap& tap : taps_.all()) {
            profile.streams.push_back(tap.stream);
        }
        if (options.buffer_bytes > collector_.buffer_bytes()) {
            notices_.push_back({"the buffers are of " + std::to_string(collector_.buffer_bytes() >> 10U) +
                                    " KiB, because no more memory could be locked",
                                "raise `ulimit -l` or kernel.perf_event_mlock_kb"});
        }
        collector_.begin();
    }

    void start() override {
        if (!std::exchange(waits_for_exec_, false)) {
            taps_.enable();
        }
    }

    void stop() override { taps_.disable(); }

    Readings read() override {
        collector_.finish();
        Taps::Totals totals = taps_.read();
        profile_.lost += std::max(totals.lost, records_.reported_lost());
        Readings readings(groups_);
        for (std::size_t index = 0; index < totals.readings.size(); ++index) {
            const Tap& tap = taps_.all()[index];
            readings[tap.group].push_back(reviewed(tap, std::move(totals.readings[index])));
        }
        return readings;
    }

    [[nodiscard]] bool target_ended() override {
        return !tasks_.empty() && std::ranges::all_of(tasks_, &perf::Task::ended);
    }

    [[nodiscard]] std::vector<Notice> notices() const override { return notices_; }

private:
    static std::size_t buffer_for(const Options& options) {
        if (options.buffer_bytes != 0) {
            return options.buffer_bytes;
        }
        return options.stacks ? stacks_buffer : usual_buffer;
    }

    std::uint64_t frequency_for(const Plan& plan, const Options& options) {
        std::size_t widest = 1;
        for (const Plan::Group& group : plan.groups) {
            widest = std::max(widest, group.slots.size());
        }
        const std::uint64_t wanted = options.frequency != 0
                                         ? options.frequency
                                         : std::max<std::uint64_t>(least_usual_frequency, usual_frequency / widest);
        const auto limit = files_.number("/proc/sys/kernel/perf_event_max_sample_rate");
        if (!limit || std::cmp_less_equal(wanted, *limit)) {
            return wanted;
        }
        if (options.frequency != 0) {
            add_notice(notices_,
                       {"the frequency was lowered to the kernel's limit of " + std::to_string(*limit) + " Hz",
                        "raise kernel.perf_event_max_sample_rate"});
        }
        return static_cast<std::uint64_t>(*limit);
    }

    std::vector<Tap> taps_for(const Cpu& cpu, const Plan& plan, const Options& options) {
        const std::uint64_t frequency = frequency_for(plan, options);
        std::vector<Tap> taps;
        for (std::size_t group = 0; group < plan.groups.size(); ++group) {
            for (const Plan::Slot& slot : plan.groups[group].slots) {
                const Event& event = slot.event;
                Tap tap{.event = &event, .group = group, .stream = {.period = options.period}};
                tap.encoding = encoder_.encode(event, encoder_.kernel_name(event));
                tap.refusal = event.kind == tables::PmuKind::uncore
                                  ? "it happens outside the cores, so no instruction can be blamed for it"
                                  : tap.encoding.unsupported;
                if (on_core(event.kind) && encoder_.core_pmus().size() > 1) {
                    tap.cpus = perf::read_ranges(files_, perf::pmu_file(plan.groups[group].pmu, "cpus"));
                }
                if (const auto* traits = traits_of(cpu, event)) {
                    // The highest level would tie the event to counters that the plan does not know of.
                    tap.stream.precision = (traits->flags & tables::Traits::precise) != 0 ? 2 : 0;
                    tap.stream.period = options.suggested_periods ? traits->period : options.period;
                }
                obey_spelling(event.name, tap.stream);
                for (const std::string& spelling : slot.also) {
                    obey_spelling(spelling, tap.stream);
                }
                limit_period(tap);
                tap.stream.frequency = tap.stream.period == 0 ? frequency : 0;
                asked_precision_.push_back(tap.stream.precision);
                taps.push_back(std::move(tap));
            }
        }
        return taps;
    }

    // The kernel would lengthen it without a word, and each sample would stand for too little.
    void limit_period(Tap& tap) {
        constexpr std::uint64_t least_ns = 10'000;
        if (perf::ignores_mode(*tap.event) && tap.stream.period != 0 && tap.stream.period < least_ns) {
            tap.stream.period = least_ns;
            add_notice(
                notices_,
                {"a clock's period is in nanoseconds, and was raised to the least, " + std::to_string(least_ns), ""});
        }
    }

    void open_on_each_cpu(perf::Attachment place, bool paused = true) {
        for (const int cpu : cpus_) {
            place.cpu = cpu;
            taps_.open(place, paused, collector_, records_);
        }
    }

    // /proc is read after the events are open, so that nothing falls between the two.
    void attach(const Target& target) {
        if (target.kind == Target::Kind::command) {
            open_on_each_cpu({.pid = target.command->id(), .inherit = true, .on_exec = true}, target.paused);
        } else if (target.kind == Target::Kind::cpus) {
            open_on_each_cpu({.pid = -1});
            for (const std::string& name : files_.list("/proc")) {
                if (const auto id = posix::parse_signed(name)) {
                    records_.processes().adopt(static_cast<int>(*id));
                }
            }
        } else {
            attach_tasks(target.ids, target.kind == Target::Kind::process);
        }
    }

    void attach_tasks(const std::vector<int>& ids, bool whole_processes) {
        for (const int id : ids) {
            tasks_.emplace_back(files_, id, whole_processes);
        }
        const bool settled = perf::attach_until_settled(tasks_, [&](const std::set<int>& threads) {
            taps_.close();
            for (const int thread : threads) {
                open_on_each_cpu({.pid = thread, .inherit = whole_processes});
            }
        });
        if (!settled) {
            add_notice(notices_, {"threads were being born while sampling was set up, so some may be missing", ""});
        }
        for (const int id : ids) {
            records_.processes().adopt(id);
        }
    }

    /// Says why hardware events are missing, and spares the user a run that could sample nothing.
    void require_a_tap() {
        const std::vector<Tap>& taps = taps_.all();
        const auto is_open = [](const Tap& tap) { return tap.accepted.has_value(); };
        const auto is_hardware = [](const Tap& tap) { return on_core(tap.event->kind); };
        std::optional<Notice> obstacle;
        if (std::ranges::any_of(taps, is_hardware) &&
            std::ranges::none_of(taps, [&](const Tap& tap) { return is_hardware(tap) && is_open(tap); })) {
            if (const int error = perf::try_event(kernel_, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES)) {
                obstacle = perf::diagnose(kernel_, error, true).notice;
                add_notice(notices_, *obstacle);
            }
        }
        if (std::ranges::any_of(taps, is_open)) {
            return;
        }
        if (obstacle) {
            throw Error(Error::Kind::not_supported, "nothing can be sampled: " + obstacle->cause, obstacle->remedy);
        }
        const auto refused = std::ranges::find_if(taps, [](const Tap& tap) { return !tap.refusal.empty(); });
        throw Error(Error::Kind::not_supported,
                    refused != taps.end()
                        ? "cannot sample " + refused->event->name + ": " + refused->refusal
                        : "nothing can be sampled: the target has ended, or its CPUs lack the events");
    }

    Reading reviewed(const Tap& tap, Reading reading) {
        if (!tap.accepted) {
            return reading;
        }
        if (tap.mode != tap.event->mode) {
            add_notice(notices_, perf::user_mode_notice(files_));
        }
        if (tap.stream.precision == 0 && asked_precision_[static_cast<std::size_t>(&tap - taps_.all().data())] > 0) {
            add_notice(
                notices_,
                {"the kernel refused precise sampling, so samples may lie some instructions past their cause", ""});
        }
        if (reading.status == Status::not_counted) {
            add_notice(notices_, perf::starved_notice(files_));
        } else if (reading.raw == 0 && encoder_.unimplemented(*tap.event)) {
            return missing_reading(Status::not_supported, tap.mode, "this PMU does not list it as implemented");
        }
        return reading;
    }

    perf::Kernel& kernel_;
    const perf::FileTree& files_;
    perf::Encoder encoder_;
    Profile& profile_;
    std::size_t groups_;
    bool waits_for_exec_;
    std::vector<int> cpus_;
    std::vector<Notice> notices_;
    std::vector<unsigned> asked_precision_;  ///< By tap.
    std::vector<perf::Task> tasks_;
    Records records_;
    Collector collector_;
    Taps taps_;
};

class PerfSampler final : public Backend {
public:
    PerfSampler(const Cpu& cpu, const Options& options, Profile& profile)
        : cpu_(cpu), options_(options), profile_(profile) {}

    [[nodiscard]] Capabilities capabilities() const override {
        Capabilities can = counter_->capabilities();
        can.own_thread = Support::none;
        return can;
    }

    std::optional<Notice> obstacle() override {
        if (auto obstacle = counter_->obstacle()) {
            return obstacle;
        }
        auto attributes =
            perf::Encoding{.type = PERF_TYPE_HARDWARE, .config = {PERF_COUNT_HW_CPU_CYCLES}}.attributes(Mode::user);
        attributes.disabled = 1;
        attributes.sample_period = 1'000'000;
        int result = -EOPNOTSUPP;
        for (unsigned host_only = 0; host_only < 2 && result == -EOPNOTSUPP; ++host_only) {
            attributes.exclude_guest = host_only & 1U;
            result = kernel_->open(attributes, 0, -1, -1);
        }
        if (result >= 0) {
            kernel_->close(result);
        }
        return result == -EOPNOTSUPP ? std::optional(Notice{"this PMU has no interrupt to sample with", ""})
                                     : std::nullopt;
    }

    CounterBudget budget(const Cpu& cpu) override { return counter_->budget(cpu); }

    std::optional<Plan::Place> rehearse(const Plan& plan, Target::Kind kind) override {
        return counter_->rehearse(plan, kind);
    }

private:
    std::unique_ptr<Session> open_supported(const Plan& plan, const Target& target) override {
        if (target.kind != Target::Kind::command) {
            // A counting session says why a target is not there or may not be watched.
            const Plan nothing;
            const auto trial = counter_->open(nothing, target);
        } else if (const auto denial = perf::target_denial(*kernel_, 0, -1)) {
            throw Error(Error::Kind::no_permission, denial->cause, denial->remedy);
        } else {
            target.command->spawn();
        }
        return std::make_unique<SamplingSession>(*kernel_, cpu_, plan, target, options_, profile_);
    }

    const Cpu& cpu_;
    Options options_;
    Profile& profile_;
    std::shared_ptr<perf::Kernel> kernel_ = perf::running_kernel();
    std::unique_ptr<Backend> counter_ = perf::make_backend(kernel_);
};

}  // namespace

std::unique_ptr<Backend> native_sampler(const Cpu& cpu, const Options& options, Profile& profile) {
    return std::make_unique<PerfSampler>(cpu, options, profile);
}

}  // namespace evkit::sampling
