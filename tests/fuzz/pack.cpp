#include "runtime/layout/pack.hpp"

#include <cstring>

#include "compiler/emit/emit.hpp"
#include "compiler/evd/read.hpp"
#include "runtime/base/error.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/fuzz/usage.hpp"

namespace evkit::fuzz {
namespace {

void reseal(std::string& pack) {
    tables::PackHeader header{};
    if (pack.size() < sizeof header) {
        return;
    }
    std::memcpy(&header, pack.data(), sizeof header);
    const std::uint64_t blocks = header.checksums_offset / tables::pack_block_size;
    if (header.checksums_offset > pack.size() || (pack.size() - header.checksums_offset) / 4 < blocks) {
        return;
    }
    for (std::size_t block = 0; block < blocks; ++block) {
        const auto content = std::as_bytes(std::span(pack)).subspan(block * tables::pack_block_size);
        const std::uint32_t sum = tables::block_checksum(content.first<tables::pack_block_size>());
        std::memcpy(&pack[header.checksums_offset + block * sizeof sum], &sum, sizeof sum);
    }
}

}  // namespace

std::string as_pack(std::string_view input) {
    if (!input.starts_with("format")) {
        return std::string(input);
    }
    compiler::Model model;
    compiler::Diagnostics diagnostics;
    compiler::Skips skips(diagnostics);
    compiler::read_evd(diagnostics.add_text("seed.evd", std::string(input)), tables::Layer::builtin, model,
                       diagnostics);
    const compiler::Image image = compiler::link(model, {}, skips);
    return diagnostics.failed() ? std::string(input) : compiler::emit_pack(image);
}

bool fuzz_pack(std::string_view input) {
    std::string pack = as_pack(input);
    reseal(pack);
    try {
        use_tables(open_pack(pack), false);
        return true;
    } catch (const Error& error) {
        demand(error.kind() == Error::Kind::bad_tables, "a pack that is refused is called bad", error.what());
        return false;
    }
}

}  // namespace evkit::fuzz
