#include "runtime/regions/ledger.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "runtime/regions/wire.hpp"

namespace ledger_test {

using evkit::regions::Ledger;
using evkit::regions::Word;

constexpr std::array<evkit::Tally, 1> one_pass{{{7, 20, 10}}};

TEST_CASE("an account passes on only when it is released, and only under the same conditions") {
    std::vector<Word> memory(512);
    Ledger ledger = Ledger::create(memory, "plan", 1);
    const auto pass = [&](const char* conditions) {
        auto account = ledger.claim("a", conditions);
        account.note_begin();
        account.add(1, 5, one_pass);
        return account;
    };
    pass("all").release();
    pass("user").release();
    pass("all");
    pass("all");

    const auto statements = ledger.read().statements;
    REQUIRE(statements.size() == 3);
    CHECK(statements[0].threads == 2);
    CHECK(statements[0].calls == 2);
    CHECK(statements[0].tallies[0].count == 14);
    CHECK(statements[1].conditions == "user");
    CHECK(statements[2].calls == 1);
}

TEST_CASE("a full ledger refuses, says so, and keeps what it has") {
    std::vector<Word> memory(256);
    Ledger ledger = Ledger::create(memory, "plan", 1);
    ledger.claim("first", "");
    CHECK_THROWS_AS(ledger.claim(std::string(4096, 'x'), ""), evkit::Error);
    CHECK(ledger.read().overflowed);
    CHECK(ledger.read().statements.size() == 1);
}

TEST_CASE("a library of another version leaves word, and writes nothing else") {
    std::vector<Word> memory(256);
    const Ledger ledger = Ledger::create(memory, "plan", 1);
    const auto joined = Ledger::join(memory);
    CHECK((joined && joined->plan() == "plan"));
    CHECK_FALSE(ledger.read().misunderstood);
    ++memory[1];
    CHECK_FALSE(Ledger::join(memory));
    CHECK(ledger.read().misunderstood);
}

TEST_CASE("no stray word makes a reader crash or hang") {
    std::vector<Word> memory(128);
    Ledger ledger = Ledger::create(memory, "plan", 1);
    ledger.claim("a", "");
    ledger.claim("b", "");
    int damaged = 0;
    for (std::uint64_t place = 0; place < memory.size(); ++place) {
        for (const std::uint64_t stray : {place, std::uint64_t{127}, std::uint64_t{128}, ~std::uint64_t{0}}) {
            const std::uint64_t saved = memory[place].exchange(stray);
            damaged += ledger.read().damaged ? 1 : 0;
            memory[place] = saved;
        }
    }
    CHECK(damaged > 0);
    CHECK(ledger.read().statements.size() == 2);
}

TEST_CASE("a plan crosses the wire whole, or not at all") {
    const evkit::Event event{.name = "e:u",
                             .pmu = "cpu",
                             .perf_type = 4,
                             .terms = {{"umask", 2}},
                             .config = {1, 2, ~std::uint64_t{0}},
                             .mode = evkit::Mode::user};
    const std::string bytes = evkit::regions::pack(evkit::Plan{.groups = {{"cpu", {{event, 3}}}}});
    const auto slot = evkit::regions::unpack_plan(bytes).value_or(evkit::Plan()).groups.at(0).slots.at(0);
    CHECK(same_encoding(slot.event, event));
    CHECK(slot.event.terms.at(0).field == "umask");
    CHECK(slot.counter == 3U);
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        CHECK_FALSE(evkit::regions::unpack_plan(bytes.substr(0, size)));
    }
}

}  // namespace ledger_test
