#include "tools/evq/eval/lines.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "compiler/source/decode.hpp"
#include "compiler/source/file.hpp"
#include "runtime/base/error.hpp"
#include "runtime/layout/scalars.hpp"
#include "tools/common/output.hpp"
#include "tools/common/text.hpp"

namespace evkit::tools {
namespace {

constexpr std::size_t chunk_size = std::size_t{64} << 10U;

[[noreturn]] void fail_to_read(const std::string& name) {
    throw Error(Error::Kind::system, fmt::format("cannot read {}: {}", name, std::generic_category().message(errno)));
}

/// UTF-16, or lines that end in a lone carriage return.
bool needs_decoding(std::string_view head) {
    const std::size_t after = head.find_first_not_of('\r', head.find('\r'));
    return head.find('\0') != std::string_view::npos || (after != std::string_view::npos && head[after] != '\n');
}

/// Stops early in a long line.
void append_up_to_line_end(std::FILE* file, std::string& text) {
    // fgets gives no length, and a program's output can hold NULs. So its own NUL is known by the line end next to it:
    // either the line's, just before, or the filling, just after.
    std::array<char, 256> piece;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is filled at once.
    piece.fill('\n');
    if (std::fgets(piece.data(), static_cast<int>(piece.size() - 1), file) != nullptr) {
        const std::string_view all(piece.data(), piece.size());
        const std::size_t end = all.find('\n');
        text += all.substr(0, all.substr(end + 1).starts_with('\0') ? end + 1 : end - 1);
    }
}

}  // namespace

void Lines::Close::operator()(std::FILE* file) const {
    if (file != stdin) {
        std::fclose(file);
    }
}

Lines::Lines(const std::string& path)
    : name_(path == "-" ? "standard input" : path), file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
    if (!file_) {
        fail_to_read(name_);
    }
    live_ = std::fseek(file_.get(), 0, SEEK_CUR) != 0;
    constexpr std::size_t telling_size = 8;
    while (buffer_.size() < telling_size || (buffer_.back() != '\n' && buffer_.size() < chunk_size)) {
        const int byte = std::fgetc(file_.get());
        if (byte == EOF) {
            break;
        }
        buffer_ += static_cast<char>(byte);
    }
    decode();
}

void Lines::decode() {
    if (needs_decoding(buffer_)) {
        fill_whole();
        buffer_ = compiler::decode_text(std::move(buffer_));
    } else if (buffer_.starts_with("\xef\xbb\xbf")) {
        buffer_.erase(0, 3);
    }
}

bool Lines::fill() {
    if (!file_) {
        return false;
    }
    buffer_.erase(0, last_);
    next_ -= std::exchange(last_, 0);
    const std::size_t before = buffer_.size();
    if (before > compiler::max_input_size) {
        throw Error(Error::Kind::bad_argument, name_ + " has a line or a document of more than 256 MiB");
    }
    if (live_) {
        // Reading a whole chunk would wait for intervals that have not been counted yet.
        append_up_to_line_end(file_.get(), buffer_);
    } else {
        buffer_.resize(before + chunk_size);
        buffer_.resize(before + std::fread(buffer_.data() + before, 1, chunk_size, file_.get()));
    }
    if (std::ferror(file_.get()) != 0) {
        fail_to_read(name_);
    }
    if (std::feof(file_.get()) != 0) {
        file_.reset();
        buffer_.shrink_to_fit();
    }
    return buffer_.size() > before;
}

void Lines::fill_whole() {
    live_ = false;
    while (fill()) {
    }
}

bool Lines::peek(std::size_t& offset, std::string_view& line) {
    std::size_t end = std::string_view(buffer_).find('\n', next_ + offset);
    while (end == std::string_view::npos) {
        const std::size_t searched = buffer_.size() - next_;
        end = fill() ? std::string_view(buffer_).find('\n', next_ + searched) : buffer_.size();
    }
    const std::size_t start = next_ + offset;
    if (start >= buffer_.size()) {
        return false;
    }
    line = std::string_view(buffer_).substr(start, end - start);
    offset = std::min(end + 1, buffer_.size()) - next_;
    while (line.ends_with('\r')) {
        line.remove_suffix(1);
    }
    return true;
}

bool Lines::next(std::string_view& line) {
    std::size_t offset = 0;
    if (!peek(offset, line)) {
        return false;
    }
    last_ = next_;
    next_ += offset;
    ++number_;
    return true;
}

std::string_view Lines::current() const {
    std::string_view line = std::string_view(buffer_).substr(last_, next_ - last_);
    while (line.ends_with('\n') || line.ends_with('\r')) {
        line.remove_suffix(1);
    }
    return line;
}

void Lines::put_back() {
    next_ = last_;
    --number_;
}

std::string Lines::rest() {
    fill_whole();
    buffer_.replace(0, next_, number_, '\n');
    last_ = next_ = 0;
    return compiler::decode_text(std::exchange(buffer_, {}));
}

void Lines::refuse(const std::string& cause, const std::string& remedy) const { refuse_at(number_, cause, remedy); }

void Lines::refuse_at(std::size_t number, const std::string& cause, const std::string& remedy) const {
    constexpr std::size_t width = 160;
    const std::string_view line = number == number_ ? trimmed(current()) : "";
    std::string text =
        harmless(fmt::format("{}:{}:1: error: {}", name_, std::max<std::size_t>(number, 1), cause)) + '\n';
    text += line.empty() ? "" : "    " + shortened(harmless(line.substr(0, 4 * width)), width) + '\n';
    text += remedy.empty() ? "" : "  " + harmless(remedy) + '\n';
    Output::standard_error().write(text);
    throw Error(Error::Kind::bad_argument, "1 error; the recording was not evaluated");
}

}  // namespace evkit::tools
