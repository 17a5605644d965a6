#include "compiler/emit/cpp_text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace evkit::compiler {
namespace {

/// A question mark could begin a trigraph.
constexpr auto plain_characters = [] {
    std::array<bool, 256> plain{};
    for (unsigned c = ' '; c <= '~'; ++c) {
        plain.at(c) = c != '"' && c != '\\' && c != '?';
    }
    return plain;
}();

constexpr bool is_plain(char c) { return plain_characters.at(static_cast<unsigned char>(c)); }

}  // namespace

template <typename... Arguments>
CppText& CppText::digits(Arguments... arguments) {
    constexpr std::size_t longest = 32;
    char* out = room(longest);
    return written_to(std::to_chars(out, out + longest, arguments...).ptr);
}

/// The builtins spare the output <limits>. GCC, Clang and MSVC all have them.
template <typename Real>
CppText& CppText::real(Real number, std::string_view suffix) {
    if (std::isnan(number)) {
        return code("__builtin_nan").code(suffix).code("(\"0\")");
    }
    if (std::isinf(number)) {
        return code(number < 0 ? "-" : "").code("__builtin_huge_val").code(suffix).code("()");
    }
    const std::size_t start = size_;
    digits(number);
    const bool whole = std::string_view(text_.data(), size_).find_first_of(".e", start) == std::string_view::npos;
    return code(whole ? ".0" : "").code(suffix);
}

CppText& CppText::escaped(std::string_view text) {
    char* out = room(4 * text.size());
    for (const char c : text) {
        if (is_plain(c)) {
            *out++ = c;
            continue;
        }
        *out++ = '\\';
        const unsigned byte = static_cast<unsigned char>(c);
        if (byte >= ' ' && byte <= '~') {
            *out++ = c;
            continue;
        }
        // Three octal digits always end an escape, as hexadecimal ones do not.
        for (const unsigned shift : {6U, 3U, 0U}) {
            *out++ = static_cast<char>('0' + ((byte >> shift) & 7U));
        }
    }
    return written_to(out);
}

CppText& CppText::remark(std::string_view text) {
    return written_to(
        std::ranges::transform(text, room(text.size()), [](char c) { return is_plain(c) ? c : '_'; }).out);
}

CppText& CppText::value(std::uint32_t number) { return digits(number); }

CppText& CppText::value(Hex number) { return (number.value > 9 ? code("0x") : *this).digits(number.value, 16); }

CppText& CppText::value(double number) { return real(number, ""); }

CppText& CppText::value(float number) { return real(number, "f"); }

}  // namespace evkit::compiler
