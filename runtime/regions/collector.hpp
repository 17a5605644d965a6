// A collector says what regions count, and holds their totals. It is a program's own, or evq's by way of a channel.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "runtime/regions/ledger.hpp"

namespace evkit::regions {

struct Collector {
    Plan plan;
    std::shared_ptr<void> memory;  ///< Keeps the ledger's alive.
    Ledger ledger;
};

/// Lays one out in `Ledger::usual_bytes` of zeroed memory.
std::shared_ptr<Collector> create_collector(const Plan& plan, std::shared_ptr<void> memory);

/// The one that another process laid out in this memory. Null if there is none that this version can use.
std::shared_ptr<Collector> join_collector(std::shared_ptr<void> memory, std::size_t bytes);

/// One in this process's own memory. A forked child adds to its own copy.
std::shared_ptr<Collector> private_collector(const Plan& plan);

/// The variable that leads a marked program to a channel.
inline constexpr const char* channel_variable = "EVKIT_REGIONS";

/// One that other processes of this user can add to. Its file goes when it does.
struct Channel {
    std::shared_ptr<Collector> collector;
    std::string address;  ///< The value for `channel_variable`.
};

Channel open_channel(const Plan& plan);

/// Leads the commands that this process starts to a channel.
void announce(const Channel& channel);

/// The collector that the environment leads to. Null if there is none, if it is not this user's alone, or if the
/// program has more privileges than whoever set its environment.
std::shared_ptr<Collector> inherited_collector();

}  // namespace evkit::regions
