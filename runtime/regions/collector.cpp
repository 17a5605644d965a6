#include "runtime/regions/collector.hpp"

#include <span>
#include <utility>

#include "runtime/regions/wire.hpp"

namespace evkit::regions {
namespace {

std::span<Word> words_of(const std::shared_ptr<void>& memory, std::size_t bytes) {
    return {static_cast<Word*>(memory.get()), bytes / sizeof(Word)};
}

}  // namespace

std::shared_ptr<Collector> create_collector(const Plan& plan, std::shared_ptr<void> memory) {
    const Ledger ledger = Ledger::create(words_of(memory, Ledger::usual_bytes), pack(plan), slot_count(plan));
    return std::make_shared<Collector>(Collector{plan, std::move(memory), ledger});
}

std::shared_ptr<Collector> join_collector(std::shared_ptr<void> memory, std::size_t bytes) {
    const auto ledger = Ledger::join(words_of(memory, bytes));
    auto plan = ledger ? unpack_plan(ledger->plan()) : std::nullopt;
    if (!ledger || !plan || slot_count(*plan) != ledger->slots()) {
        return nullptr;
    }
    return std::make_shared<Collector>(Collector{std::move(*plan), std::move(memory), *ledger});
}

}  // namespace evkit::regions
