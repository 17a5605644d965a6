#include "runtime/backends/linux/tasks.hpp"

namespace evkit::perf {
namespace {

// Fields of /proc/PID/stat, numbered as in proc(5).
constexpr int state_field = 3;
constexpr int threads_field = 20;
constexpr int birth_field = 22;

std::string task_folder(int id) { return "/proc/" + std::to_string(id) + "/task"; }

// The process's own file would add up all its threads on every read.
std::string stat_of(const FileTree& files, int id) {
    return files.read(task_folder(id) + "/" + std::to_string(id) + "/stat").value_or("");
}

std::string_view field(std::string_view stat, int number) {
    // The second field is the name, which may hold anything.
    auto at = stat.rfind(')');
    for (int passed = 2; passed < number && at != std::string_view::npos; ++passed) {
        at = stat.find(' ', at + 1);
    }
    return at == std::string_view::npos ? "" : stat.substr(at + 1, stat.find(' ', at + 1) - at - 1);
}

}  // namespace

Task::Task(const FileTree& files, int id, bool whole_process)
    : files_(&files), id_(id), whole_process_(whole_process), birth_(field(stat_of(files, id), birth_field)) {}

std::string Task::name() const { return (whole_process_ ? "process " : "thread ") + std::to_string(id_); }

std::vector<int> Task::threads() const {
    std::vector<int> ids;
    if (whole_process_) {
        for (const auto& name : files_->list(task_folder(id_))) {
            if (const auto id = posix::parse_signed(name)) {
                ids.push_back(static_cast<int>(*id));
            }
        }
    }
    // Where /proc hides it, the kernel's answer to an open tells why.
    return ids.empty() ? std::vector{id_} : ids;
}

bool Task::ended() const {
    const auto stat = stat_of(*files_, id_);
    if (stat.empty() || field(stat, birth_field) != birth_) {
        return true;
    }
    // A process's first thread stays a zombie for as long as the others run.
    const auto state = field(stat, state_field);
    return (state == "Z" || state == "X") && (!whole_process_ || posix::parse_signed(field(stat, threads_field)) <= 1);
}

std::set<int> threads_of(const std::vector<Task>& tasks) {
    std::set<int> threads;
    for (const Task& task : tasks) {
        const auto own = task.threads();
        threads.insert(own.begin(), own.end());
    }
    return threads;
}

}  // namespace evkit::perf
