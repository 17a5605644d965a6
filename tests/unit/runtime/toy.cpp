#include "tests/unit/runtime/toy.hpp"

#include "compiler/evd/read.hpp"
#include "compiler/link/link.hpp"

namespace evkit::toy {

std::string source() {
    return R"evd(
        format toy_core {
            field event config:0-7;
            field umask config:8-15;
            field edge config:18;
            field cmask config:24-31;
            field offcore_rsp config1:0-63 registers 0-1;
        }
        template family {
            pmu cpu kind core format toy_core type 4 counters gp0-3,fixed0 smt_off gp0-7,fixed0;
            pmu uncore_imc kind uncore format toy_core counters gp0-1;
            constant smt_on;
            event clocks event=0x3c counters gp,fixed0;
            event retired event=0xc0;
            event loads event=0xd0 umask=0x81 counters gp0-1;
            event stores event=0xd1 umask=0x82 counters gp0-3 smt_off gp0-7;
            event "far:request=any" event=0xb7 umask=1 offcore_rsp=0x10001;
            event reads pmu uncore_imc event=4;
            alias cycles = clocks;
            alias accesses = loads + stores note "Leaves out prefetches.";
            alias misses;
            metric ipc = retired / cycles;
            group basics = ipc, cycles;
        }
        template small : family { pmu cpu counters gp0-1 smt_off gp0-1; }
        cpu toy : family {
            title "Toy";
            id "ToyVendor-1-(A|B)";
            absent misses because "It has no cache.";
        }
        cpu duo {
            id "ToyVendor-1-D";
            core cpu_atom : small;
            core cpu_core : family;
        }
        cpu generic { fallback; }
    )evd";
}

compiler::Image link(const std::string& text, tables::Layer layer) {
    compiler::Diagnostics diagnostics;
    compiler::Skips skips(diagnostics);
    compiler::Model model;
    compiler::read_evd(diagnostics.add_text("toy.evd", text), layer, model, diagnostics);
    compiler::Image image = compiler::link(model, {}, skips);
    if (!diagnostics.all().empty()) {
        throw std::runtime_error(diagnostics.render());
    }
    return image;
}

std::shared_ptr<const Database> compile(const std::string& text, tables::Layer layer) {
    const auto image = std::make_shared<const compiler::Image>(link(text, layer));
    return std::make_shared<const Database>(image->sections(), image);
}

std::shared_ptr<const Database> database() { return compile(source()); }

const Cpu& cpu() {
    static const Catalog catalog({database()});
    static const Cpu cpu = catalog.select("toy");
    return cpu;
}

}  // namespace evkit::toy
