#include "tools/evq/describe/man.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <list>
#include <utility>

#include "runtime/events/resolve.hpp"
#include "runtime/formula/metric.hpp"
#include "runtime/layout/names.hpp"
#include "tools/common/counter_ranges.hpp"
#include "tools/common/output.hpp"
#include "tools/evq/commands.hpp"
#include "tools/evq/context.hpp"
#include "tools/evq/describe/listing.hpp"
#include "tools/evq/describe/relations.hpp"
#include "tools/evq/output/cpu.hpp"

namespace evkit::tools {
namespace {

EventPage page_facts(const Core& core, const EventDefinition& definition, const Constants& constants) {
    const bool smt = smt_on(constants);
    EventPage page{facts_of(core, definition, constants)};
    page.encoding = resolve_event(core, fmt::format("{}::{}", page.source, page.name), smt, &definition.table);
    if (page.encoding) {
        tables::CounterSet present = core.counters(page.encoding->pmu, smt);
        if ((present & tables::general_counters) == 0) {
            present |= tables::general_counters;
        }
        page.counters = counter_ranges(page.encoding->counters & present);
        page.used_by = metrics_using(core, *page.encoding, constants);
    }
    return page;
}

std::vector<std::string> spellings(const Table& table, tables::Range references) {
    std::vector<std::string> names;
    for (const tables::Reference& reference : table.references(references)) {
        names.emplace_back(table.text(reference.spelling));
    }
    return names;
}

MetricPage page_facts(const Core& core, const MetricDefinition& definition, const Constants& constants) {
    MetricPage page{facts_of(core, definition, constants), groups_with(core, definition)};
    if (page.absent.empty()) {
        tables::Metric condition = *definition.record;
        condition.formula = condition.threshold;
        page.threshold = print_formula(core, {definition.table, &condition}, constants);
        page.next = spellings(definition.table, definition->next);
        page.sample_events = spellings(definition.table, definition->sample_events);
    }
    if (page.alias && page.events.size() == 1) {
        page.used_by = metrics_using(core, bind_metric(core, definition, constants).events.front(), constants);
        std::erase(page.used_by, page.name);
    }
    return page;
}

GroupFacts page_facts(const Core& core, const GroupDefinition& definition, const Constants& constants) {
    return facts_of(core, definition, constants);
}

/// What belongs to no core type, such as a software event, would otherwise come once for each.
bool repeats(const Page& page, const Page& earlier) {
    const Facts& a = page.common();
    const Facts& b = earlier.common();
    return page.core != earlier.core && page.kind() == earlier.kind() && a.pmu == b.pmu && a.source == b.source;
}

template <typename Record>
void add_pages(const Cpu& cpu, const Core& core, std::vector<Definition<Record>> (Core::*named)(std::string_view) const,
               std::string_view name, std::vector<Page>& pages) {
    const auto definitions = (core.*named)(name);
    for (const Definition<Record>& definition : definitions) {
        Page page{&cpu, &core, page_facts(core, definition, cpu.constants)};
        const bool bare = same_name(name, definition.name());
        page.hidden = definition != (bare ? definitions.front() : (core.*named)(definition.name()).at(0));
        if (std::ranges::none_of(pages, [&](const Page& earlier) { return repeats(page, earlier); })) {
            pages.push_back(std::move(page));
        }
    }
}

/// For `pmu/name/`, a bare name or a tracepoint.
void add_system_pages(const Cpu& cpu, std::string_view spelling, std::vector<Page>& pages) {
    const SystemEvents* system = cpu.cores.front().system_events();
    const std::size_t slash = spelling.find('/');
    const std::string_view pmu = slash == std::string_view::npos ? "" : spelling.substr(0, slash);
    const std::string_view name = spelling.substr(slash + 1, spelling.find('/', slash + 1) - slash - 1);
    for (const SystemEvent& event : system != nullptr ? system->find(pmu, name) : std::vector<SystemEvent>()) {
        const auto own = std::ranges::find(cpu.cores, event.pmu, &Core::pmu);
        const Core& core = own != cpu.cores.end() ? *own : cpu.cores.front();
        EventPage page{facts_of(event)};
        if (event.terms.find('?') == std::string::npos) {
            page.encoding = resolve_event(core, event.spelling(), smt_on(cpu.constants));
        }
        page.counters = counter_ranges(page.encoding ? page.encoding->counters : 0);
        pages.push_back({&cpu, &core, std::move(page)});
    }
}

[[noreturn]] void reject(const Cpu& cpu, std::string_view name) {
    std::string message = fmt::format("{} has no event, metric or group named '{}'", cpu.name(), name);
    for (const Core& core : cpu.cores) {
        if (const std::string suggestion = core.suggest(name); !suggestion.empty()) {
            message += "; " + suggestion;
            break;
        }
    }
    const std::string note = fallback_note(cpu);
    throw Error(Error::Kind::unknown_name, message,
                note + (note.empty() ? "" : "\n") + "'evq list WORD' searches names and descriptions.");
}

std::vector<Page> pages_for(const Cpu& cpu, std::string_view name) {
    std::vector<Page> pages;
    for (const Core& core : cpu.cores) {
        add_pages(cpu, core, &Core::metrics_named, name, pages);
        add_pages(cpu, core, &Core::groups_named, name, pages);
        add_pages(cpu, core, &Core::events_named, name, pages);
    }
    if (pages.empty()) {
        add_system_pages(cpu, name, pages);
    }
    return pages;
}

void write_fields(JsonWriter& json, const MetricPage& page) {
    write_fields(json, static_cast<const MetricFacts&>(page));
    json.field("groups", page.groups);
    json.field_if_any("threshold", page.threshold);
    json.field("next", page.next);
    json.field("sample_events", page.sample_events);
    if (page.alias) {
        json.field("used_by", page.used_by);
    }
}

void write_fields(JsonWriter& json, const EventPage& page) {
    write_fields(json, static_cast<const EventFacts&>(page));
    if (page.encoding) {
        write_encoding(json, *page.encoding);
        json.field("counters", page.counters);
        json.field("used_by", page.used_by);
    }
}

std::string as_json(const Cpu& cpu, const std::vector<Page>& pages) {
    JsonWriter json;
    write_cpu(json, cpu);
    json.objects("entries", pages, [&](const Page& page) {
        json.field("kind", page.kind());
        write_cpu(json, *page.cpu);
        json.field("hidden", page.hidden);
        std::visit([&](const auto& facts) { write_fields(json, facts); }, page.facts);
    });
    return json.finish();
}

std::string as_text(const std::vector<Page>& pages, const Terminal& terminal) {
    std::string text;
    for (const Page& page : pages) {
        text.append(text.empty() ? "" : "\n").append(page_as_text(page, terminal));
    }
    return text;
}

/// The definition in force on each core type of each CPU.
std::string on_all_cpus(const Context& context, const std::vector<std::string>& names, const Terminal& terminal) {
    std::vector<Cpu> cpus;
    for (const CpuFacts& cpu : find_cpus(context.catalog(), Pattern(""))) {
        cpus.push_back(context.catalog().select(cpu.name));
    }
    std::vector<Page> all;
    std::string text;
    for (const std::string& name : names) {
        std::vector<Page> pages;
        std::vector<std::string> without;
        for (auto cpu = cpus.begin(); cpu != cpus.end(); ++cpu) {
            // Sources can have different names for one CPU.
            if (std::ranges::find(cpus, cpu->name(), &Cpu::name) != cpu) {
                continue;
            }
            const Core* previous = nullptr;
            for (Page& page : pages_for(*cpu, name)) {
                if (std::exchange(previous, page.core) != page.core) {
                    pages.push_back(std::move(page));
                }
            }
            if (previous == nullptr) {
                without.emplace_back(cpu->name());
            }
        }
        if (pages.empty()) {
            throw Error(Error::Kind::unknown_name, fmt::format("no CPU has an event, metric or group named '{}'", name),
                        context.described_cpu().cores.front().suggest(name));
        }
        text.append(text.empty() ? "" : "\n").append(comparison_as_text(pages, without, terminal));
        all.insert(all.end(), pages.begin(), pages.end());
    }
    return context.json() ? as_json(context.described_cpu(), all) : text;
}

int man(const Arguments& arguments) {
    const Context context(arguments);
    Output output = Output::standard_output();
    if (arguments.has("all-cpus")) {
        output.write(on_all_cpus(context, arguments.operands, output.terminal()));
        return exit_done;
    }
    std::list<Cpu> cpus;  // Pages point into it.
    std::vector<Page> pages;
    for (const std::string_view operand : arguments.operands) {
        const std::size_t slash = operand.find('/');
        const bool has_cpu = slash != std::string_view::npos && !operand.ends_with('/');  // Not `msr/tsc/`.
        cpus.push_back(has_cpu ? context.cpu_named(operand.substr(0, slash)) : context.described_cpu());
        const std::string_view name = has_cpu ? operand.substr(slash + 1) : operand;
        std::vector<Page> found = pages_for(cpus.back(), name);
        if (found.empty()) {
            reject(cpus.back(), name);
        }
        std::ranges::move(found, std::back_inserter(pages));
    }
    output.write(context.json() ? as_json(cpus.front(), pages) : as_text(pages, output.terminal()));
    return exit_done;
}

constexpr std::array man_options{
    Option{.name = "all-cpus", .help = "Show how each CPU measures it, one to a line."},
};

constexpr std::array man_examples{
    Example{"evq man l1d_cache_mpki", "See a metric's formula in this machine's own events."},
    Example{"evq man neoverse-n1/ipc skylakex/ipc", "Compare how two CPUs measure a metric."},
    Example{"evq man --all-cpus branch_mpki", "Compare all of them."},
    Example{"evq man dcache", "See what a group holds, and what it leaves out here."},
};

}  // namespace

const Facts& Page::common() const {
    return std::visit([](const Facts& shared) -> const Facts& { return shared; }, facts);
}

std::string_view Page::kind() const {
    if (const auto* metric = std::get_if<MetricPage>(&facts)) {
        return metric->alias ? "alias" : "metric";
    }
    return std::holds_alternative<GroupFacts>(facts) ? "group" : "event";
}

constinit const Command man_command{
    .name = "man",
    .summary = "Explain a metric, group, alias or event.",
    .details =
        "Shows every definition of each name, and for each kind the one in force first. A prefix selects one source "
        "(arm::NAME, intel::NAME, apple::NAME, linux::NAME, evkit::NAME) or only groups (group::NAME).",
    .options = man_options,
    .operands = {.usage = "[CPU/]NAME...", .min = 1, .max = Operands::any},
    .examples = man_examples,
    .run = man,
};

}  // namespace evkit::tools
