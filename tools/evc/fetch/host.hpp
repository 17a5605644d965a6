// What fetching needs from the OS. Each family of OSes has its own file.
#pragma once

#include <exception>
#include <string>
#include <vector>

#include "runtime/base/immovable.hpp"

namespace evkit::tools {

/// The user or the system asked evc to stop.
struct Interrupted : std::exception {
    explicit Interrupted(int exit_status) : status(exit_status) {}

    int status;
};

struct Finished {
    int status = 0;
    std::string output;
};

/// Runs a program from `PATH` with no shell and no input. Its standard error is ours.
/// `changes` to the environment are `NAME=VALUE`, or `NAME` to remove one. Throws `Error` or `Interrupted`.
Finished run_program(const std::vector<std::string>& command, const std::vector<std::string>& changes);

bool standard_error_is_terminal();

/// Keeps other processes from holding the same file. It ends with the process, however that ends.
class FileLock : Immovable {
public:
    explicit FileLock(const std::string& path);
    ~FileLock();

    /// False if another process has it and `wait` is not set.
    [[nodiscard]] bool take(bool wait) const;

private:
    int handle_;
};

}  // namespace evkit::tools
