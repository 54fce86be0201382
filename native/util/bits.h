// Unaligned loads and bit arithmetic. Model files are little-endian, as is every supported machine.
#pragma once

#include <cstdint>
#include <cstring>

namespace chuviet {

template <class T>
T load(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T>
void store(void* to, T value) {
  std::memcpy(to, &value, sizeof value);
}

// `value` must not be 0.
inline int leading_zeros(uint64_t value) { return __builtin_clzll(value); }
inline int trailing_zeros(uint64_t value) { return __builtin_ctzll(value); }

inline int bit_width(uint64_t value) { return value ? 64 - leading_zeros(value) : 0; }
inline uint64_t low_mask(int bits) { return (uint64_t{1} << bits) - 1; }
inline void prefetch(const void* address) { __builtin_prefetch(address); }

// The finaliser of SplitMix64.
inline uint64_t scramble(uint64_t value) {
  value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9;
  value = (value ^ value >> 27) * 0x94D049BB133111EB;
  return value ^ value >> 31;
}

}  // namespace chuviet
