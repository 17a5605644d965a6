// One linked table under check, and the checks.
#pragma once

#include <string>
#include <vector>

#include "compiler/model.hpp"
#include "runtime/cpu/catalog.hpp"
#include "tools/evc/check/findings.hpp"

namespace evkit::tools {

class Subject {
public:
    Subject(const Table& table, const Catalog& catalog, const compiler::Model& model, Findings& findings);

    [[nodiscard]] const Table& table() const { return table_; }

    /// Its CPU, with the table itself among the layers. Only a user's table leans on other vendors' tables.
    [[nodiscard]] const Cpu& cpu() const { return cpu_; }
    [[nodiscard]] const Core& core() const { return cpu_.cores.front(); }

    /// The other tables that describe the same core.
    [[nodiscard]] const std::vector<Table>& peers() const { return peers_; }

    /// Where a definition was written. Nowhere if it is evkit's own, inherited by a user's table.
    [[nodiscard]] compiler::Location place(const EventDefinition& event) const;
    [[nodiscard]] compiler::Location place(const MetricDefinition& metric) const;
    [[nodiscard]] compiler::Location place(const GroupDefinition& group) const;

    /// The message follows the definition's name.
    template <typename Record>
    void report(Finding::Kind kind, const Definition<Record>& definition, const std::string& message,
                std::string hint = {}, compiler::Location related = {}) const {
        add({kind, std::string(definition.table.source()), place(definition), std::string(definition.name()),
             "'" + std::string(definition.name()) + "' " + message, std::move(hint), related});
    }

private:
    void add(Finding finding) const;

    Table table_;
    Cpu cpu_;
    std::vector<Table> peers_;
    const compiler::Model* model_;
    Findings* findings_;
};

/// Names that nothing defines.
void check_names(const Subject& subject);

/// Events that no counter can take, and metrics whose events never fit one group.
void check_scheduling(const Subject& subject);

/// Encodings that make no sense, or that another source gives differently.
void check_encodings(const Subject& subject);

}  // namespace evkit::tools
