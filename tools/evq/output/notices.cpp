#include "tools/evq/output/notices.hpp"

#include "tools/common/grid.hpp"
#include "tools/evq/output/phrases.hpp"

namespace evkit::tools {

void write_notices(JsonWriter& json, const std::vector<Notice>& notices) {
    json.objects("notices", notices, [&](const Notice& notice) {
        json.field("cause", notice.cause);
        json.field("remedy", notice.remedy);
    });
}

std::string notices_as_text(const Report& report, const Terminal& terminal) {
    Grid grid;
    for (const Notice& notice : phrases::notices(report)) {
        grid.add_row({{"Note:", Style::warning}, {notice.cause + '\n' + notice.remedy}});
    }
    return grid.render(terminal, 0);
}

}  // namespace evkit::tools
