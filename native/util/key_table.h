// A small hash table from 64-bit keys other than 0. It is filled once, and then only read.
#pragma once

#include <vector>

#include "util/bits.h"

namespace chuviet {

inline size_t home_of_key(uint64_t key, int shift) { return key * 0x9E3779B97F4A7C15 >> shift; }

// Where `key` is, or would go, among 2^(64 - shift) slots, of which some must be free.
template <class Slot>
size_t locate_key(const std::vector<Slot>& slots, int shift, uint64_t key) {
  size_t at = home_of_key(key, shift);
  while (slots[at].key && slots[at].key != key) at = (at + 1) & (slots.size() - 1);
  return at;
}

template <class Value>
class KeyTable {
 public:
  // It never grows, so `most` must bound the number of keys.
  explicit KeyTable(size_t most) : shift_(64 - bit_width(most * 3 / 2 + 1)), slots_(size_t{1} << (64 - shift_)) {}

  Value& operator[](uint64_t key) {
    Slot& slot = slots_[locate(key)];
    slot.key = key;
    return slot.value;
  }

  const Value* find(uint64_t key) const {
    const Slot& slot = slots_[locate(key)];
    return slot.key ? &slot.value : nullptr;
  }

 private:
  struct Slot {
    uint64_t key = 0;
    Value value{};
  };

  size_t locate(uint64_t key) const { return locate_key(slots_, shift_, key); }

  int shift_;
  std::vector<Slot> slots_;
};

}  // namespace chuviet
