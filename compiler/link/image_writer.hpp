#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "compiler/link/flatten.hpp"
#include "compiler/link/formats.hpp"
#include "compiler/link/image.hpp"
#include "compiler/link/pool.hpp"
#include "compiler/link/scope.hpp"

namespace evkit::compiler {

/// Turns flattened tables into the records of an image, and reports the names that do not bind.
class ImageWriter {
public:
    ImageWriter(Image& image, const Formats& formats, bool descriptions, Diagnostics& diagnostics);

    /// Pools the strings by which a table is chosen. Every start reads these of every table, so announcing all tables
    /// before adding any keeps them on a few pages.
    void announce(const Table& head, std::string_view core_type);

    void add(const FlatTable& table, const Scope& scope);

private:
    using FieldName = std::pair<const Field*, tables::String>;

    /// What the last event's PMU gave. Events come in long runs on one PMU, so most need no lookups.
    struct Venue {
        const Pmu* pmu = nullptr;
        const Format* format = nullptr;
        tables::String name = 0;
        std::vector<FieldName> fields;
    };

    template <typename Record, typename Add>
    tables::Range add_index(const Definitions<Record>& definitions, Add&& add_record);

    tables::Range add_ids(const Table& head);
    tables::Range add_pmus(const FlatTable& table);
    tables::Range add_constants(const FlatTable& table);
    std::uint32_t add_event(const Defined<Event>& event, const FlatTable& table, const Scope& scope);
    tables::Range add_terms(const Event& event, const Format& format, tables::Range guess);
    std::uint32_t& last_namesake(const Defined<Event>& event);
    tables::String name_of(const Field& field);
    std::uint32_t add_metric(const Defined<Metric>& metric, const Scope& scope);
    tables::Formula add_formula(const Formula& formula, const Scope& scope, Use use);
    tables::Range add_references(std::span<const Reference> references, const Scope& scope, const Use& use);
    tables::Reference bind(const Reference& reference, const Scope& scope, const Use& use);
    tables::String add_text(const std::string& text, tables::String guess) {
        return image_->text(guess) == text ? guess : strings_.add(text);
    }
    tables::String description(const std::string& text, tables::String guess = 0) {
        return descriptions_ ? add_text(text, guess) : 0;
    }

    Image* image_;
    const Formats* formats_;
    bool descriptions_;
    Diagnostics* diagnostics_;
    StringPool strings_{image_->strings};
    Pool<tables::Id> ids_{image_->ids};
    Pool<tables::Entry> entries_{image_->entries};
    Pool<tables::Pmu> pmus_{image_->pmus};
    Pool<tables::Field> fields_{image_->fields};
    Pool<tables::Term> terms_{image_->terms};
    Pool<tables::Traits> traits_{image_->traits};
    Pool<tables::Event> events_{image_->events};
    Pool<tables::Reference> references_{image_->references};
    Pool<tables::Instruction> code_{image_->code};
    Pool<double> numbers_{image_->numbers};
    Pool<tables::Metric> metrics_{image_->metrics};
    Pool<tables::Group> groups_{image_->groups};
    Pool<tables::Constant> constants_{image_->constants};
    Venue venue_;
    HashIndex<std::uint32_t> event_names_;  ///< Leads to a place in `last_namesakes_`.
    std::vector<std::uint32_t> last_namesakes_;
    std::vector<tables::Term> scratch_terms_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> reported_;
};

}  // namespace evkit::compiler
