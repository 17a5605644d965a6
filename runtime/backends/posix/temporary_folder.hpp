#pragma once

#include <string>

#include "runtime/base/immovable.hpp"

namespace evkit::posix {

/// A new folder under `TMPDIR` that only this user can enter, removed with the files in it.
class TemporaryFolder : Immovable {
public:
    TemporaryFolder();
    ~TemporaryFolder();

    /// Absolute, so that it holds for a child that changes its working folder.
    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace evkit::posix
