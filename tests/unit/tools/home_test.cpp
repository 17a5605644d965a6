#include "tools/common/home.hpp"

#include <doctest/doctest.h>
#include <pwd.h>
#include <unistd.h>

#include <cstdlib>
#include <string>

#include "tools/common/user_data.hpp"

// An account that the system has already serves, since only the names of its folders are asked for.
TEST_CASE("the home of sudo's user comes from the list of users") {
    using namespace evkit::tools;
    const passwd* account = ::getpwnam("daemon");
    if (account == nullptr) {
        MESSAGE("skipped: there is no account named daemon");
        return;
    }
    const std::string home = account->pw_dir;
    const unsigned user = account->pw_uid;
    CHECK(listed_home(user) == home);
    CHECK(listed_home(0xfffffff0U).empty());

    if (::geteuid() != 0) {
        MESSAGE("skipped in part: only root heeds SUDO_UID");
        return;
    }
    for (const char* name : {"SUDO_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"}) {
        ::unsetenv(name);
    }
    ::setenv("SUDO_UID", std::to_string(user).c_str(), 1);
    CHECK(data_directory().value_or("") == home + "/.local/share/evkit");
    CHECK(fetched_directory().value_or("") == home + "/.cache/evkit/sources");
    ::unsetenv("SUDO_UID");
}
