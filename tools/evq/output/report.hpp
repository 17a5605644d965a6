// Writing a report one sample at a time, so that memory need not grow with its length.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/base/immovable.hpp"
#include "runtime/report/report.hpp"
#include "tools/common/output.hpp"

namespace evkit::tools {

/// How one core type of one CPU defines a metric.
struct Meaning {
    std::string cpu;
    std::string pmu;
    std::string formula;
    std::string description;
};

/// Finds a metric by its name. A hybrid CPU, or files from several CPUs, can give it several meanings.
using Glossary = std::function<std::vector<Meaning>(const std::string& name)>;

/// Where a writer's text goes.
struct Sink {
    std::function<void(std::string_view)> write;
    Terminal terminal;
    std::function<void(std::string_view)> replace;  ///< If set, it takes whole documents, in place of `write`.
    Glossary glossary;                              ///< May be unset.
};

/// Takes one `begin`, any number of `add`, and one `end`. It ignores `Report::samples`, and keeps no reference.
class ReportWriter : Immovable {
public:
    virtual ~ReportWriter() = default;

    /// What is measured and on what, with the constants, the scopes and the notices so far.
    virtual void begin(const Report& report) = 0;

    /// In the order of time, then of scope.
    virtual void add(const Sample& sample) = 0;

    /// Every scope of an interval has been added, and the next interval may be long in coming.
    virtual void flush() {}

    /// The same report, now with the times, the exit status, the runs and every notice.
    virtual void end(const Report& report) = 0;
};

}  // namespace evkit::tools
