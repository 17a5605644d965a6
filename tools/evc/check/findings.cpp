#include "tools/evc/check/findings.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "tools/common/json.hpp"
#include "tools/common/text.hpp"

namespace evkit::tools {
namespace {

struct Heading {
    std::string_view kind;
    std::string_view title;
};

const Heading& heading_of(Finding::Kind kind) {
    static constexpr std::array<Heading, 8> headings = {{
        {"invalid", "Faulty input"},
        {"duplicate", "Duplicates"},
        {"cycle", "Reference cycles"},
        {"dangling", "Dangling names"},
        {"unschedulable", "Can never be scheduled"},
        {"disagreement", "Sources that disagree on an encoding"},
        {"suspect", "Suspect definitions"},
        {"split", "Metrics that can never be scheduled as one group"},
    }};
    return headings.at(static_cast<std::size_t>(kind));
}

std::string describe(const Finding& finding, const compiler::Diagnostics& files) {
    constexpr std::size_t most_cpus = 3;
    const std::string place = files.describe(finding.where);
    std::string line = place + (place.empty() ? "" : ": ");
    line.append(finding.severity == compiler::Severity::error ? "error: " : "").append(finding.message);
    if (!finding.cpus.empty()) {
        std::vector<std::string> cpus = finding.cpus;
        if (cpus.size() > most_cpus) {
            cpus.resize(most_cpus);
            cpus.back() = std::to_string(finding.cpus.size() - most_cpus + 1) + " more";
        }
        line += " [" + joined(cpus) + "]";
    }
    std::string text = "  " + harmless(line) + "\n";
    text += finding.hint.empty() ? "" : "      " + harmless(finding.hint) + "\n";
    return text + (finding.related.file == 0 ? "" : "      see " + harmless(files.describe(finding.related)) + "\n");
}

/// The first of each file, then the second of each, and so on: one file's repeats do not crowd out the others.
std::vector<const Finding*> sample_of(const std::vector<const Finding*>& section, std::size_t size) {
    std::map<std::uint32_t, std::size_t> seen;
    std::vector<std::pair<std::size_t, std::size_t>> ranked;
    ranked.reserve(section.size());
    for (const Finding* finding : section) {
        const bool is_error = finding->severity == compiler::Severity::error;
        ranked.emplace_back(is_error ? 0 : ++seen[finding->where.file], ranked.size());
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(size, ranked.size()));
    std::ranges::sort(ranked, {}, &std::pair<std::size_t, std::size_t>::second);
    std::vector<const Finding*> sample;
    sample.reserve(ranked.size());
    for (const auto& [rank, index] : ranked) {
        sample.push_back(section[index]);
    }
    return sample;
}

}  // namespace

void Findings::add(Finding finding, const std::string& cpu) {
    Key key{finding.kind, finding.source, finding.where.file, finding.where.offset, finding.message};
    std::vector<std::string>& cpus = findings_.insert({std::move(key), std::move(finding)}).first->second.cpus;
    if (!cpu.empty() && std::ranges::find(cpus, cpu) == cpus.end()) {
        cpus.push_back(cpu);
    }
}

std::size_t Findings::errors() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        findings_, [](const auto& entry) { return entry.second.severity == compiler::Severity::error; }));
}

std::string Findings::text(const compiler::Diagnostics& files, bool in_full) const {
    constexpr std::size_t short_section = 20;
    constexpr std::size_t sample_size = 8;
    std::map<std::pair<Finding::Kind, std::string>, std::vector<const Finding*>> sections;
    for (const auto& [key, finding] : findings_) {
        sections[{finding.kind, finding.source}].push_back(&finding);
    }
    std::string text;
    for (const auto& [key, section] : sections) {
        text.append(heading_of(key.first).title).append(key.second.empty() ? "" : " (" + key.second + ")");
        text += ": " + with_thousands(std::to_string(section.size())) + "\n";
        const auto shown = in_full || section.size() <= short_section ? section : sample_of(section, sample_size);
        for (const Finding* finding : shown) {
            text += describe(*finding, files);
        }
        if (const std::size_t hidden = section.size() - shown.size(); hidden != 0) {
            text += "  ... and " + with_thousands(std::to_string(hidden)) + " more (-v shows them)\n";
        }
        text += "\n";
    }
    if (empty()) {
        return "no faults found\n";
    }
    return text + counted(errors(), "error") + ", " + counted(findings_.size() - errors(), "warning") +
           (files.failed() ? "; the other checks need the errors mended first\n" : "\n");
}

std::string Findings::json(const compiler::Diagnostics& files) const {
    JsonWriter json;
    json.field("complete", !files.failed());
    json.field("errors", errors());
    json.field("warnings", findings_.size() - errors());
    json.objects("findings", findings_, [&](const auto& entry) {
        const Finding& finding = entry.second;
        json.field("kind", heading_of(finding.kind).kind);
        json.field("severity", finding.severity == compiler::Severity::error ? "error" : "warning");
        json.field_if_any("source", finding.source);
        json.field_if_any("location", finding.where.file == 0 ? "" : files.describe(finding.where));
        json.field_if_any("name", finding.name);
        json.field("message", finding.message);
        json.field_if_any("hint", finding.hint);
        json.field_if_any("related", finding.related.file == 0 ? "" : files.describe(finding.related));
        json.field("cpus", finding.cpus);
    });
    return json.finish();
}

}  // namespace evkit::tools
