// Reads the records of Cachegrind's files: `fl=FILE`, `fn=FUNCTION`, then lines of a line's number and its counts.
#include <algorithm>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "runtime/backends/cachegrind/backend.hpp"
#include "runtime/base/error.hpp"
#include "runtime/base/text.hpp"
#include "runtime/sampling/lines.hpp"
#include "runtime/sampling/sampler.hpp"

namespace evkit::sampling {
namespace {

class CountsReader {
public:
    CountsReader(const Plan& plan, Profile& profile)
        : profile_(profile),
          module_(profile.module_index({})),
          stack_{.thread = profile.thread_index({}), .frames = {0}} {
        for (const Plan::Group& group : plan.groups) {
            for (const Plan::Slot& slot : group.slots) {
                names_.push_back(slot.event.table_name);
            }
        }
        profile.streams.resize(names_.size());
    }

    void read(const std::string& path) {
        in_records_ = false;
        previous_.clear();
        if (!for_each_line(path, [&](std::string_view line) { take(line); })) {
            throw Error(Error::Kind::system, "cannot read the simulation's counts from " + single_quoted(path));
        }
    }

private:
    void take(std::string_view line) {
        // The command line comes first and may hold anything, so the names are known by the record that follows them.
        if (!in_records_ && line.starts_with("fl=") && previous_.starts_with("events:")) {
            in_records_ = true;
            take_names(previous_);
        }
        if (!in_records_) {
            previous_ = line;
        } else if (line.starts_with("fl=")) {
            file_ = known(line.substr(3));
        } else if (line.starts_with("fn=")) {
            function_ = known(line.substr(3));
        } else if (const auto number = parse_digits(take_word(line), 10)) {
            take_counts(*number, line);
        }
    }

    static std::string_view known(std::string_view name) { return name == "???" ? "" : name; }

    void take_names(std::string_view line) {
        columns_.clear();
        for (take_word(line); !line.empty();) {
            const std::string_view name = take_word(line);
            auto& streams = columns_.emplace_back();
            for (std::size_t stream = 0; stream < names_.size(); ++stream) {
                if (same_name(names_[stream], name)) {
                    streams.push_back(stream);
                }
            }
        }
    }

    void take_counts(std::uint64_t number, std::string_view counts) {
        const std::uint64_t serial = serials_.try_emplace({function_, file_, number}, serials_.size()).first->second;
        stack_.frames.front() = profile_.location_index(module_, serial);
        profile_.locations[stack_.frames.front()].symbol = {.function = function_, .file = file_, .line = number};
        for (const auto& streams : columns_) {
            const std::uint64_t count = parse_digits(take_word(counts), 10).value_or(0);
            for (const std::size_t stream : streams) {
                if (count != 0) {
                    profile_.add(stack_, stream, {.count = count});
                }
            }
        }
    }

    Profile& profile_;
    std::uint32_t module_;
    Stack stack_;
    std::vector<std::string> names_;                 ///< Of the streams.
    std::vector<std::vector<std::size_t>> columns_;  ///< The streams that each count of a record belongs to.
    std::map<std::tuple<std::string, std::string, std::uint64_t>, std::uint64_t> serials_;  ///< They serve as offsets.
    bool in_records_ = false;
    std::string previous_;
    std::string file_;
    std::string function_;
};

class AttributedSimulation final : public Session {
public:
    AttributedSimulation(std::unique_ptr<Session> simulation, const Plan& plan, Profile& profile)
        : simulation_(std::move(simulation)), plan_(plan), profile_(profile) {}

    void start() override { simulation_->start(); }
    void stop() override { simulation_->stop(); }

    Readings read() override {
        Readings readings = simulation_->read();
        CountsReader reader(plan_, profile_);
        for (const std::string& path : dynamic_cast<cachegrind::SimulatedSession&>(*simulation_).counts_files()) {
            reader.read(path);
        }
        return readings;
    }

    [[nodiscard]] std::vector<Notice> notices() const override { return simulation_->notices(); }

private:
    std::unique_ptr<Session> simulation_;
    const Plan& plan_;
    Profile& profile_;
};

class AttributingSimulator final : public Backend {
public:
    AttributingSimulator(std::unique_ptr<Backend> simulator, Profile& profile)
        : simulator_(std::move(simulator)), profile_(profile) {}

    [[nodiscard]] Capabilities capabilities() const override { return simulator_->capabilities(); }
    std::optional<Notice> obstacle() override { return simulator_->obstacle(); }

private:
    std::unique_ptr<Session> open_supported(const Plan& plan, const Target& target) override {
        return std::make_unique<AttributedSimulation>(simulator_->open(plan, target), plan, profile_);
    }

    std::unique_ptr<Backend> simulator_;
    Profile& profile_;
};

}  // namespace

std::unique_ptr<Backend> cachegrind_sampler(std::unique_ptr<Backend> simulator, Profile& profile) {
    return std::make_unique<AttributingSimulator>(std::move(simulator), profile);
}

}  // namespace evkit::sampling
