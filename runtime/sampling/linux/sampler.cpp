// Sampling through perf_event_open.
#include "runtime/sampling/sampler.hpp"

#include <algorithm>
#include <cerrno>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "runtime/backends/counts.hpp"
#include "runtime/backends/linux/backend.hpp"
#include "runtime/backends/linux/diagnosis.hpp"
#include "runtime/backends/linux/tasks.hpp"
#include "runtime/sampling/linux/choice.hpp"
#include "runtime/sampling/linux/taps.hpp"

namespace evkit::sampling {
namespace {

constexpr std::size_t usual_buffer = std::size_t{512} << 10U;
constexpr std::size_t stacks_buffer = std::size_t{2} << 20U;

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
          taps_(kernel, choose_taps(cpu, plan, options, files_, encoder_, notices_), options.stacks) {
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
        if (tap.stream.precision == 0 && tap.wants_precision) {
            add_notice(
                notices_,
                {"the kernel refused precise sampling, so samples may lie some instructions past their cause", ""});
        }
        if (reading.status == Status::not_counted && reading.enabled != 0) {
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
