#include "compiler/builtin/builtin.hpp"

#include <algorithm>

#include "compiler/evd/read.hpp"
#include "compiler/source/decode.hpp"

namespace evkit::compiler {

void read_builtin(Model& model, Diagnostics& diagnostics) {
    for (const EmbeddedFile& file : embedded_files()) {
        read_evd(diagnostics.add_text(file.name, file.text), Layer::builtin, model, diagnostics);
    }
}

bool is_builtin_text(std::string_view text) {
    return std::ranges::any_of(embedded_files(),
                               [&](const EmbeddedFile& file) { return decode_text(file.text) == text; });
}

}  // namespace evkit::compiler
