// Tuples of word ids packed into 64-bit cells, so that comparing cells compares the tuples.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "util/bits.h"

namespace chuviet {

class Packing {
 public:
  Packing(int fields, uint64_t largest_value) : fields_(fields) {
    const int bits = std::max(bit_width(largest_value), 1);
    per_cell_ = 64 / bits;
    cells_ = (fields + per_cell_ - 1) / per_cell_;
    mask_ = low_mask(bits);
    for (int field = 0; field < fields; ++field) {
      places_.push_back({field / per_cell_, 64 - bits * (field % per_cell_ + 1)});
    }
    for (int bit = 0; bit < 64; ++bit) field_at_bit_[bit] = static_cast<uint8_t>(bit / bits);
  }

  int cells() const { return cells_; }

  uint32_t get(const uint64_t* record, int field) const {
    return static_cast<uint32_t>(record[places_[field].cell] >> places_[field].shift & mask_);
  }

  // The field must hold 0.
  void put(uint64_t* record, int field, uint64_t value) const {
    record[places_[field].cell] |= value << places_[field].shift;
  }

  // How many leading fields two records share.
  int shared(const uint64_t* left, const uint64_t* right) const {
    for (int cell = 0; cell < cells_; ++cell) {
      if (const uint64_t difference = left[cell] ^ right[cell]) {
        return cell * per_cell_ + field_at_bit_[leading_zeros(difference)];
      }
    }
    return fields_;
  }

 private:
  struct Place {
    int cell, shift;
  };

  int fields_, per_cell_, cells_;
  uint64_t mask_;
  std::vector<Place> places_;
  uint8_t field_at_bit_[64];
};

inline bool record_less(const uint64_t* left, const uint64_t* right, int width) {
  return std::lexicographical_compare(left, left + width, right, right + width);
}

// Sorts `count` records of `width` cells each. Past four cells it needs as much memory again.
void sort_records(uint64_t* records, size_t count, int width);

}  // namespace chuviet
