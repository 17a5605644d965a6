// Small, locale-free text helpers.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "runtime/layout/names.hpp"
#include "runtime/layout/scalars.hpp"

namespace evkit {

inline std::string single_quoted(std::string_view text) { return "'" + std::string(text) + "'"; }

/// Adds an item to a comma list.
inline void append_item(std::string& list, std::string_view item) {
    list += list.empty() ? "" : ", ";
    list += item;
}

/// Takes the first item of a list, and the separator after it, off the front.
inline std::string_view pop_item(std::string_view& list, char separator) {
    const std::string_view item = list.substr(0, list.find(separator));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    return item;
}

}  // namespace evkit
