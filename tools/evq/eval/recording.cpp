#include "tools/evq/eval/recording.hpp"

#include <algorithm>
#include <utility>

namespace evkit::tools {

StoredRecording::StoredRecording(Report whole) : samples_(std::exchange(whole.samples, {})) {
    facts = std::move(whole);
}

Moment StoredRecording::next() {
    Moment moment;
    while (given_ < samples_.size() && (moment.empty() || samples_[given_].time == moment.front()->time)) {
        moment.push_back(&samples_[given_++]);
    }
    return moment;
}

std::optional<double> duration_of(const Sample& sample, const Report& facts) {
    if (sample.duration || sample.time) {
        return sample.duration;
    }
    const auto stated = facts.constants.find("duration_time");
    return stated != facts.constants.end() ? std::optional(stated->second) : std::nullopt;
}

std::string nested_scope(const std::string& outer, const std::string& inner) {
    return outer.empty() || inner.empty() ? outer + inner : outer + '/' + inner;
}

void set_exact_count(EventRow& row, std::uint64_t count) {
    row.value = static_cast<double>(count);
    row.raw = count;
    row.coverage = 1;
    row.status = Status::ok;
    row.reason.clear();
}

void void_row(EventRow& row, const std::string& part) {
    if (row.value) {
        row = {.name = row.name,
               .pmu = row.pmu,
               .group = row.group,
               .mode = row.mode,
               .unit = row.unit,
               .reason = part + " has no count for it"};
    }
}

void note_foreign_line(Report& report, const std::string& file, std::size_t number) {
    constexpr std::string_view cause = "lines that are not counts were passed over, the first at ";
    if (std::ranges::none_of(report.notices, [&](const Notice& notice) { return notice.cause.starts_with(cause); })) {
        report.notices.push_back({std::string(cause) + file + ':' + std::to_string(number),
                                  "the recorder's -o keeps a program's own output out of the file"});
    }
}

}  // namespace evkit::tools
