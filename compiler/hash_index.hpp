#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace evkit::compiler {

/// Finds items that are stored elsewhere by their hash. Unlike the standard maps, it allocates nothing per item.
template <typename Value>
class HashIndex {
public:
    template <typename Matches>
    [[nodiscard]] std::optional<Value> find(std::uint32_t hash, Matches&& matches) const {
        if (slots_.empty()) {
            return std::nullopt;
        }
        const std::uint32_t key = key_of(hash);
        for (std::size_t at = home(key); slots_[at].key != 0; at = after(at)) {
            if (slots_[at].key == key && matches(slots_[at].value)) {
                return slots_[at].value;
            }
        }
        return std::nullopt;
    }

    void add(std::uint32_t hash, Value value) {
        reserve(++count_);
        place({key_of(hash), value});
    }

    void reserve(std::size_t count) {
        if (count * 2 > slots_.size()) {
            rehash(std::bit_ceil(std::max<std::size_t>(16, count * 2)));
        }
    }

private:
    struct Slot {
        std::uint32_t key = 0;  ///< 0 marks a free slot.
        Value value{};
    };

    static std::uint32_t key_of(std::uint32_t hash) { return std::max(hash, 1U); }
    [[nodiscard]] std::size_t home(std::uint32_t key) const { return (key ^ (key >> 15U)) & (slots_.size() - 1); }
    [[nodiscard]] std::size_t after(std::size_t at) const { return (at + 1) & (slots_.size() - 1); }

    void place(const Slot& slot) {
        std::size_t at = home(slot.key);
        while (slots_[at].key != 0) {
            at = after(at);
        }
        slots_[at] = slot;
    }

    void rehash(std::size_t size) {
        std::vector<Slot> old(size);
        old.swap(slots_);
        for (const Slot& slot : old) {
            if (slot.key != 0) {
                place(slot);
            }
        }
    }

    std::vector<Slot> slots_;
    std::size_t count_ = 0;
};

}  // namespace evkit::compiler
