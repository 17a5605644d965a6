// The values of numbers and strings, which formulas and definitions spell alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace evkit::compiler {

/// Ends the parse of one formula or statement. It never leaves this library's public functions.
struct SyntaxError {
    const char* at = nullptr;  ///< In the text being parsed.
    std::string message;
    std::string hint;
};

/// All of `text` as a finite number, with an optional sign, fraction and exponent. The locale plays no part.
std::optional<double> number_value(std::string_view text);

/// How much of `text` looks like a decimal number: 5 for `1e-06events`.
std::size_t decimal_length(std::string_view text);

/// The text of a string that begins with its opening quote. Throws SyntaxError.
std::string string_value(std::string_view quoted);

/// Names the first word or sign of `rest`, for a message.
std::string describe_token(std::string_view rest);

}  // namespace evkit::compiler
