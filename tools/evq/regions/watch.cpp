#include "tools/evq/regions/watch.hpp"

#include <string>

#include "runtime/report/notice.hpp"

namespace evkit::tools {

WatchedRun watch_regions(Backend& backend, const Request& request, const Plan& plan, const Settings& settings,
                         const Constants& constants) {
    const regions::Channel channel = regions::open_channel(plan);
    regions::announce(channel);
    // Counters on the whole command would take turns with those of its regions.
    WatchedRun watched{.run = measure(backend, Plan(), settings, nullptr)};
    watched.totals = total_up(*channel.collector, request, constants);
    // A simulation has no regions.
    for (Notice& notice : watched.totals.notices) {
        drop_simulation_advice(notice);
    }
    if (watched.totals.regions.empty() && watched.totals.notices.empty()) {
        watched.totals.notices.push_back(
            {"the command marked no region",
             std::string("call evkit_region_begin and evkit_region_end in it; it must keep ") +
                 regions::channel_variable + " in its environment and run as this user, without sudo or setuid"});
    }
    return watched;
}

}  // namespace evkit::tools
