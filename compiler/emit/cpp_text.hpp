// Values as C++ source text, whatever the locale and whatever a definition's text holds.
#pragma once

#include <algorithm>
#include <cstdint>
#include <evkit/tables.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace evkit::compiler {

class CppText {
public:
    struct Hex {
        std::uint64_t value;
    };

    explicit CppText(std::size_t expected_size) { text_.reserve(expected_size); }

    CppText& code(std::string_view code) { return written_to(std::ranges::copy(code, room(code.size())).out); }

    /// The inside of a string literal.
    CppText& escaped(std::string_view text);

    /// Text for a `//` comment, with nothing that could end it or continue it on the next line.
    CppText& remark(std::string_view text);

    CppText& value(std::uint32_t number);
    CppText& value(Hex number);
    CppText& value(double number);
    CppText& value(float number);
    CppText& value(std::string_view code) { return this->code(code); }
    CppText& value(std::uint8_t number) { return value(std::uint32_t{number}); }
    CppText& value(std::uint16_t number) { return value(std::uint32_t{number}); }
    CppText& value(tables::Range range) { return braced(range.first, range.count); }
    CppText& value(tables::Formula formula) { return braced(formula.code, formula.operands); }

    template <typename First, typename... Rest>
    CppText& braced(First first, Rest... rest) {
        code("{").value(first);
        (code(", ").value(rest), ...);
        return code("}");
    }

    [[nodiscard]] std::string finish() {
        text_.resize(size_);
        return std::move(text_);
    }

private:
    /// Where the next `size` characters can go. Writing them in place takes half the time of appending each piece.
    char* room(std::size_t size) {
        constexpr std::size_t step = 1U << 14U;
        if (text_.size() - size_ < size) {
            text_.resize(size_ + size + step);
        }
        return text_.data() + size_;
    }

    CppText& written_to(const char* end) {
        size_ = static_cast<std::size_t>(end - text_.data());
        return *this;
    }

    template <typename... Arguments>
    CppText& digits(Arguments... arguments);
    template <typename Real>
    CppText& real(Real number, std::string_view suffix);

    std::string text_;
    std::size_t size_ = 0;
};

}  // namespace evkit::compiler
