#include "compiler/source/decode.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>

namespace evkit::compiler {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
constexpr char32_t replacement_character = 0xfffd;

enum class ByteOrder : std::uint8_t { little, big };

unsigned byte_at(std::string_view text, std::size_t index) { return static_cast<unsigned char>(text[index]); }

void append_utf8(std::string& text, char32_t code) {
    if (code < 0x80) {
        text += static_cast<char>(code);
        return;
    }
    constexpr std::array<unsigned, 4> lead = {0, 0xc0, 0xe0, 0xf0};
    unsigned following = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
    text += static_cast<char>(lead[following] | code >> (6 * following));
    while (following-- > 0) {
        text += static_cast<char>(0x80U | (code >> (6 * following) & 0x3fU));
    }
}

/// Without a mark, UTF-16 shows in the zero high bytes of its ASCII characters.
std::optional<ByteOrder> utf16_order(std::string_view bytes) {
    if (bytes.starts_with("\xff\xfe")) {
        return ByteOrder::little;
    }
    if (bytes.starts_with("\xfe\xff")) {
        return ByteOrder::big;
    }
    const std::size_t units = std::min<std::size_t>(bytes.size(), 4096) / 2;
    if (bytes.substr(0, 2 * units).find('\0') == std::string_view::npos) {
        return std::nullopt;
    }
    std::size_t little = 0;
    std::size_t big = 0;
    for (std::size_t i = 0; i < units; ++i) {
        little += bytes[2 * i] != 0 && bytes[2 * i + 1] == 0 ? 1 : 0;
        big += bytes[2 * i] == 0 && bytes[2 * i + 1] != 0 ? 1 : 0;
    }
    if (std::max(little, big) * 4 <= units) {
        return std::nullopt;
    }
    return little > big ? ByteOrder::little : ByteOrder::big;
}

std::string from_utf16(std::string_view bytes, ByteOrder order) {
    const std::size_t high = order == ByteOrder::little ? 1 : 0;
    const auto unit = [&](std::size_t i) -> char32_t {
        return i + 1 < bytes.size() ? byte_at(bytes, i + high) << 8U | byte_at(bytes, i + 1 - high)
                                    : replacement_character;
    };
    std::string text;
    text.reserve(bytes.size() / 2);
    for (std::size_t i = 0; i < bytes.size(); i += 2) {
        char32_t code = unit(i);
        if ((code & 0xfc00U) == 0xd800 && (unit(i + 2) & 0xfc00U) == 0xdc00) {
            i += 2;
            code = 0x10000 + ((code & 0x3ffU) << 10U | (unit(i) & 0x3ffU));
        } else if ((code & 0xf800U) == 0xd800) {
            code = replacement_character;
        }
        append_utf8(text, code);
    }
    return text;
}

/// The length of the longest prefix that is UTF-8. ASCII, which is nearly all input, passes 32 bytes at a time.
std::size_t valid_prefix(std::string_view text) {
    std::size_t done = 0;
    while (done < text.size()) {
        std::array<std::uint64_t, 4> block{};
        if (text.size() - done >= sizeof block) {
            std::memcpy(block.data(), text.data() + done, sizeof block);
            if (((block[0] | block[1] | block[2] | block[3]) & 0x8080808080808080U) == 0) {
                done += sizeof block;
                continue;
            }
        }
        const std::size_t size = character_size(text.substr(done));
        if (size == 0) {
            break;
        }
        done += size;
    }
    return done;
}

std::string with_latin1_converted(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (true) {
        const std::size_t valid = valid_prefix(bytes);
        text += bytes.substr(0, valid);
        if (valid == bytes.size()) {
            return text;
        }
        append_utf8(text, byte_at(bytes, valid));
        bytes.remove_prefix(valid + 1);
    }
}

void unify_line_ends(std::string& text) {
    std::size_t from = text.find('\r');
    if (from == std::string::npos) {
        return;
    }
    std::size_t to = from;
    while (from < text.size()) {
        if (text[++from] != '\n') {
            text[to++] = '\n';
        }
        const std::size_t size = std::min(text.find('\r', from), text.size()) - from;
        std::memmove(text.data() + to, text.data() + from, size);
        from += size;
        to += size;
    }
    text.resize(to);
}

}  // namespace

std::size_t character_size(std::string_view text) {
    if (text.empty()) {
        return 0;
    }
    const unsigned lead = byte_at(text, 0);
    if (lead < 0x80) {
        return 1;
    }
    const std::size_t size = 2U + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
    if (lead < 0xc2 || lead > 0xf4 || text.size() < size ||
        !std::all_of(text.begin() + 1, text.begin() + static_cast<std::ptrdiff_t>(size), is_continuation_byte)) {
        return 0;
    }
    const unsigned second = byte_at(text, 1);
    const bool overlong = (lead == 0xe0 && second < 0xa0) || (lead == 0xf0 && second < 0x90);
    const bool no_character = (lead == 0xed && second >= 0xa0) || (lead == 0xf4 && second >= 0x90);
    return overlong || no_character ? 0 : size;
}

std::string decode_text(std::string bytes) {
    if (const auto order = utf16_order(bytes)) {
        bytes = from_utf16(bytes, *order);
    } else if (valid_prefix(bytes) < bytes.size()) {
        bytes = with_latin1_converted(bytes);
    }
    if (bytes.starts_with(utf8_mark)) {
        bytes.erase(0, utf8_mark.size());
    }
    unify_line_ends(bytes);
    return bytes;
}

}  // namespace evkit::compiler
