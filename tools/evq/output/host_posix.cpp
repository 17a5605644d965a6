#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "tools/evq/output/host.hpp"

namespace evkit::tools {

std::string this_host_name() {
    std::array<char, 257> name{};
    return gethostname(name.data(), name.size() - 1) == 0 ? name.data() : "";
}

long long this_process_id() { return getpid(); }

bool is_standard_input(const std::string& path) {
    struct stat input {};
    struct stat named {};
    return fstat(STDIN_FILENO, &input) == 0 && S_ISREG(input.st_mode) && stat(path.c_str(), &named) == 0 &&
           input.st_dev == named.st_dev && input.st_ino == named.st_ino;
}

}  // namespace evkit::tools
