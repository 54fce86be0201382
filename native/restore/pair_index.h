// Finds a pair of words among sorted codes. A pair's code is its left word × the number of words + its right word.
#pragma once

#include <algorithm>
#include <vector>

#include "lm/vocabulary.h"

namespace chuviet {

template <class Code>
class PairIndex {
 public:
  // The codes must outlive this.
  PairIndex(size_t words, const Code* codes, size_t pairs) : words_(words), codes_(codes) {
    for (size_t left = 0, first = 0; left <= words; ++left) {
      while (first < pairs && uint64_t(codes[first]) < left * words) ++first;
      first_pairs_.push_back(uint32_t(first));
    }
  }

  // The place of its code, or kNone.
  uint32_t find(size_t left, size_t right) const {
    const Code code = Code(left * words_ + right), *end = codes_ + first_pairs_[left + 1];
    const Code* found = std::lower_bound(codes_ + first_pairs_[left], end, code);
    return found < end && *found == code ? uint32_t(found - codes_) : kNone;
  }

 private:
  size_t words_;
  const Code* codes_;
  std::vector<uint32_t> first_pairs_;  // of each word on the left, so that a search touches little memory
};

}  // namespace chuviet
