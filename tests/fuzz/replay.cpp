#include <doctest/doctest.h>

#include <filesystem>
#include <string>

#include "compiler/source/file.hpp"
#include "tests/fuzz/targets.hpp"

TEST_CASE("every fuzz target survives its seeds and its past findings, and gets some past its reader") {
    for (const evkit::fuzz::Target& target : evkit::fuzz::targets()) {
        CAPTURE(std::string(target.name));
        int accepted = 0;
        for (const auto& entry :
             std::filesystem::directory_iterator(std::filesystem::path(EVKIT_SEEDS) / target.name)) {
            const std::string path = entry.path().string();
            const evkit::compiler::FileContent content = evkit::compiler::read_file(path);
            CAPTURE(path);
            REQUIRE(content.fault.empty());
            CHECK_NOTHROW(accepted += target.run(content.bytes) ? 1 : 0);
            CHECK((target.name != "pack" || evkit::fuzz::as_pack(content.bytes) != content.bytes));
        }
        CHECK(accepted > 0);
    }
}
