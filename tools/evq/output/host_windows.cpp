#include <windows.h>

#include <array>

#include "tools/evq/output/host.hpp"

namespace evkit::tools {

std::string this_host_name() {
    std::array<char, 257> name{};
    auto size = static_cast<DWORD>(name.size());
    return GetComputerNameExA(ComputerNameDnsHostname, name.data(), &size) != 0 ? name.data() : "";
}

long long this_process_id() { return GetCurrentProcessId(); }

bool is_standard_input(const std::string& path) {
    HANDLE handle = GetStdHandle(STD_INPUT_HANDLE);
    BY_HANDLE_FILE_INFORMATION input{};
    if (GetFileType(handle) != FILE_TYPE_DISK || GetFileInformationByHandle(handle, &input) == 0) {
        return false;
    }
    HANDLE file = CreateFileA(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE) {
        return false;
    }
    BY_HANDLE_FILE_INFORMATION named{};
    const bool known = GetFileInformationByHandle(file, &named) != 0;
    CloseHandle(file);
    return known && input.dwVolumeSerialNumber == named.dwVolumeSerialNumber &&
           input.nFileIndexHigh == named.nFileIndexHigh && input.nFileIndexLow == named.nFileIndexLow;
}

}  // namespace evkit::tools
