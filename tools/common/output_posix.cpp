#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "runtime/base/immovable.hpp"
#include "runtime/base/text.hpp"
#include "tools/common/environment.hpp"
#include "tools/common/output.hpp"
#include "tools/common/streams.hpp"

namespace evkit::tools {
namespace {

constexpr mode_t new_file_mode = 0666;

[[noreturn]] void fail(std::string_view name) {
    const int cause = errno;
    const std::string message = fmt::format("cannot write {}: {}", name, std::strerror(cause));
    if (cause == EPIPE) {
        throw ClosedPipe(Error::Kind::system, message);
    }
    throw Error(Error::Kind::system, message);
}

/// Turns a signal into an error from `write`. Only for a moment, since programs that we start would inherit it.
class IgnoredSignal : Immovable {
public:
    explicit IgnoredSignal(int signal) : signal_(signal) {
        struct sigaction ignore {};
        ignore.sa_handler = SIG_IGN;
        sigaction(signal_, &ignore, &previous_);
    }
    ~IgnoredSignal() { sigaction(signal_, &previous_, nullptr); }

private:
    int signal_;
    struct sigaction previous_ {};
};

/// Holds back requests to stop, which take effect when it ends.
class PostponedSignals : Immovable {
public:
    PostponedSignals() {
        sigset_t stops{};
        sigemptyset(&stops);
        for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM}) {
            sigaddset(&stops, signal);
        }
        sigprocmask(SIG_BLOCK, &stops, &previous_);
    }
    ~PostponedSignals() { sigprocmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_{};
};

/// The file that `path` leads to, which need not exist.
std::string follow_links(std::string path) {
    constexpr int most_links = 40;
    for (int i = 0; i < most_links; ++i) {
        std::array<char, PATH_MAX> target{};
        if (readlink(path.c_str(), target.data(), target.size() - 1) < 0) {
            return path;
        }
        path.erase(target.front() == '/' ? 0 : path.rfind('/') + 1).append(target.data());
    }
    errno = ELOOP;
    fail(single_quoted(path));
}

/// Creates a file beside `target`, as a rename cannot cross file systems.
int create_beside(const std::string& target, mode_t mode, std::string& name) {
    for (unsigned attempt = 0;; ++attempt) {
        name = fmt::format("{}.evkit-{}-{}.tmp", target.substr(0, target.rfind('/') + 1), getpid(), attempt);
        const int descriptor = ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST) {
            return descriptor;
        }
    }
}

}  // namespace

Output Output::open(const std::string& path) {
    if (path == "-") {
        return standard_output();
    }
    const int descriptor = ::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, new_file_mode);
    if (descriptor < 0) {
        fail(single_quoted(path));
    }
    return {descriptor, single_quoted(path), true};
}

Output::~Output() {
    if (owned_) {
        ::close(descriptor_);
    }
}

void Output::write(std::string_view bytes) {
    const IgnoredSignal closed_pipe(SIGPIPE);
    const IgnoredSignal size_limit(SIGXFSZ);
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(written));
        } else if (errno == EAGAIN) {  // A measured command can leave a shared stream non-blocking.
            pollfd writable{.fd = descriptor_, .events = POLLOUT};
            poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            fail(name_);
        }
    }
}

void Output::close() {
    if (std::exchange(owned_, false) && ::close(std::exchange(descriptor_, -1)) != 0) {
        fail(name_);
    }
}

Terminal Output::terminal() const {
    winsize size{};
    const bool found = ioctl(descriptor_, TIOCGWINSZ, &size) == 0;
    return terminal_from(found ? std::optional<std::size_t>(size.ws_col) : std::nullopt, can_redraw());
}

bool Output::can_redraw() const { return isatty(descriptor_) != 0 && environment("TERM") != "dumb"; }

void prepare_standard_streams() {}

void replace_file(const std::string& path, std::string_view bytes) {
    struct stat old {};
    const bool exists = stat(path.c_str(), &old) == 0;
    if (path == "-" || (exists && !S_ISREG(old.st_mode))) {
        Output output = Output::open(path);
        output.write(bytes);
        output.close();
        return;
    }
    const std::string target = follow_links(path);
    const PostponedSignals until_tidy;
    std::string temporary;
    const int descriptor = create_beside(target, exists ? S_IRUSR | S_IWUSR : new_file_mode, temporary);
    if (descriptor < 0) {
        fail(single_quoted(path));
    }
    try {
        Output output(descriptor, single_quoted(path), true);
        if (exists) {
            fchmod(descriptor, old.st_mode & ACCESSPERMS);  // Not every file system has permissions.
        }
        output.write(bytes);
        if (fsync(descriptor) != 0 && errno != EINVAL) {
            fail(single_quoted(path));
        }
        output.close();
        if (std::rename(temporary.c_str(), target.c_str()) != 0) {
            fail(single_quoted(path));
        }
    } catch (...) {
        unlink(temporary.c_str());
        throw;
    }
}

}  // namespace evkit::tools
