#include "runtime/cpu/id_pattern.hpp"

#include <algorithm>
#include <bit>

#include "runtime/base/text.hpp"

namespace evkit {
namespace {

/// The offsets in the text that the pattern so far can reach. Carrying all of them at once needs no backtracking.
using Positions = std::uint64_t;

constexpr unsigned max_length = 63;
constexpr unsigned max_steps = 20000;
constexpr unsigned max_pattern_depth = 16;

bool in_named_class(std::string_view name, char c) {
    const bool digit = c >= '0' && c <= '9';
    const bool letter = c >= 'a' && c <= 'z';
    if (name == "digit" || name == "xdigit") {
        return digit || (name == "xdigit" && c >= 'a' && c <= 'f');
    }
    return name == "alnum" ? digit || letter : (name == "alpha" || name == "upper" || name == "lower") && letter;
}

/// `members` is what stands between the brackets, and `c` is in lower case.
bool in_class(std::string_view members, char c) {
    const bool negated = members.starts_with('^');
    bool found = false;
    for (members.remove_prefix(negated ? 1 : 0); !members.empty();) {
        std::size_t length = 1;
        if (const auto end = members.find(":]", 2); members.starts_with("[:") && end != std::string_view::npos) {
            found |= in_named_class(members.substr(2, end - 2), c);
            length = end + 2;
        } else if (members.size() >= 3 && members[1] == '-') {
            found |= c >= fold(members[0]) && c <= fold(members[2]);
            length = 3;
        } else {
            found |= c == fold(members[0]);
        }
        members.remove_prefix(length);
    }
    return found != negated;
}

class Matcher {
public:
    Matcher(std::string_view pattern, std::string_view text) : rest_(pattern), text_(text) {}

    Positions match(Positions from) {
        const Positions ends = alternatives(from);
        return malformed_ || !rest_.empty() ? 0 : ends;
    }

private:
    struct Repeats {
        std::uint64_t least = 1;
        std::uint64_t most = 1;
    };

    bool take(char c) {
        const bool there = rest_.starts_with(c);
        rest_.remove_prefix(there ? 1 : 0);
        return there;
    }

    Positions alternatives(Positions from) {
        Positions ends = 0;
        do {
            Positions at = from;
            while (!malformed_ && !rest_.empty() && rest_[0] != '|' && rest_[0] != ')') {
                at = repeated(at);
            }
            ends |= at;
        } while (take('|'));
        return ends;
    }

    Positions repeated(Positions from) {
        const std::string_view atom_text = rest_;
        Positions at = atom(from);
        const Repeats repeats = quantifier();
        const std::string_view after = rest_;
        Positions ends = repeats.least == 0 ? from : 0;
        for (std::uint64_t count = 1; count <= repeats.most && at != 0 && !malformed_; ++count) {
            if (count >= repeats.least) {
                at &= ~ends;
                ends |= at;
            }
            if (count < repeats.most) {
                rest_ = atom_text;
                at = atom(at);
            }
        }
        rest_ = after;
        return ends;
    }

    Repeats quantifier() {
        if (take('*')) {
            return {0, max_length};
        }
        if (take('+')) {
            return {1, max_length};
        }
        if (take('?')) {
            return {0, 1};
        }
        if (!take('{')) {
            return {};
        }
        const std::string_view bounds = rest_.substr(0, rest_.find('}'));
        rest_.remove_prefix(bounds.size());
        const auto comma = bounds.find(',');
        const auto least = parse_digits(bounds.substr(0, comma), 10);
        const auto most = comma == std::string_view::npos ? least : parse_digits(bounds.substr(comma + 1), 10);
        malformed_ |= !take('}') || !least;
        return {least.value_or(0), most.value_or(max_length)};
    }

    Positions atom(Positions from) {
        malformed_ |= ++steps_ > max_steps || depth_ > max_pattern_depth;
        if (take('(')) {
            ++depth_;
            const Positions ends = alternatives(from);
            --depth_;
            malformed_ |= !take(')');
            return ends;
        }
        if (take('^')) {
            return from & 1U;
        }
        if (take('$')) {
            return from;  // Callers want whole ids anyway, with or without their stepping.
        }
        if (take('.')) {
            return advance(from, [](char) { return true; });
        }
        if (take('[')) {
            const std::string_view members = class_members();
            return advance(from, [&](char c) { return in_class(members, c); });
        }
        take('\\');
        if (rest_.empty()) {
            malformed_ = true;
            return 0;
        }
        const char literal = fold(rest_[0]);
        rest_.remove_prefix(1);
        return advance(from, [&](char c) { return c == literal; });
    }

    std::string_view class_members() {
        std::size_t end = 0;
        while (end < rest_.size() && (end == 0 || rest_[end] != ']')) {
            const bool named = rest_.substr(end).starts_with("[:");
            end = named ? std::min(rest_.find(":]", end + 2), rest_.size()) + 2 : end + 1;
        }
        const std::string_view members = rest_.substr(0, end);
        rest_.remove_prefix(members.size());
        malformed_ |= !take(']');
        return members;
    }

    template <typename Predicate>
    [[nodiscard]] Positions advance(Positions from, Predicate accepts) const {
        Positions to = 0;
        for (; from != 0; from &= from - 1) {
            const auto at = static_cast<std::size_t>(std::countr_zero(from));
            if (at < text_.size() && accepts(fold(text_[at]))) {
                to |= Positions{2} << at;
            }
        }
        return to;
    }

    std::string_view rest_;
    std::string_view text_;
    unsigned steps_ = 0;
    unsigned depth_ = 0;
    bool malformed_ = false;
};

bool is_literal(char c) { return (fold(c) >= 'a' && fold(c) <= 'z') || (c >= '0' && c <= '9') || c == '-' || c == '_'; }

/// False if every `|` is surely within parentheses, as in `GenuineIntel-6-(97|9A)`.
bool may_branch_at_top(std::string_view pattern) {
    if (pattern.find('|') == std::string_view::npos) {
        return false;
    }
    const std::size_t open = std::min(pattern.find('('), pattern.size());
    return !std::ranges::all_of(pattern.substr(0, open), is_literal) ||
           pattern.find('|', pattern.find(')')) != std::string_view::npos;
}

}  // namespace

// Every start tries hundreds of patterns. Most begin with a vendor and a model, which need no matcher.
std::uint64_t matching_prefixes(std::string_view pattern, std::string_view text) {
    if (text.size() > max_length) {
        return 0;
    }
    if (may_branch_at_top(pattern)) {
        return Matcher(pattern, text).match(1);
    }
    std::size_t at = 0;
    // A quantifier could make the character before it optional.
    for (; at + 1 < pattern.size() && is_literal(pattern[at]) && is_literal(pattern[at + 1]); ++at) {
        if (at == text.size() || fold(pattern[at]) != fold(text[at])) {
            return 0;
        }
    }
    return Matcher(pattern.substr(at), text).match(Positions{1} << at);
}

}  // namespace evkit
