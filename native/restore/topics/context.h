// A linear model of what a sentence is about. It says how much likelier a word is than its nearest neighbours suggest:
// the product of its vector, and that of the pair that it ends, with a sum over the tokens beyond the n-grams' sight.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "lm/vocabulary.h"

namespace chuviet::topics {

constexpr size_t kWidth = 64;
// A token's context is up to kReach tokens on each side, from kNearest away. Trigrams have counted the nearer ones.
constexpr size_t kNearest = 3, kReach = 16;
// A context starts as the first mix, and each place in it has one more, which multiplies the token there.
constexpr size_t kMixes = 1 + 2 * kReach;

using Vector = std::array<float, kWidth>;

inline void add_product(Vector& __restrict to, const Vector& one, const Vector& other) {
  for (size_t i = 0; i < kWidth; ++i) to[i] += one[i] * other[i];
}

// Calls visit(token, mix) for each token in the context of the one `at` some place among `size`.
template <class Visit>
void for_context(size_t at, size_t size, Visit visit) {
  for (size_t i = 0; i < kReach && i + kNearest <= at; ++i) visit(at - kNearest - i, 1 + i);
  for (size_t i = 0; i < kReach && at + kNearest + i < size; ++i) visit(at + kNearest + i, 1 + kReach + i);
}

// Each of `tokens` is the vector of a word plus that of the pair that it ends.
inline Vector context(const std::vector<Vector>& tokens, size_t at, const Vector* mixes) {
  Vector sum = mixes[0];
  for_context(at, tokens.size(), [&](size_t token, size_t mix) { add_product(sum, tokens[token], mixes[mix]); });
  return sum;
}

// The first rows are the markers, as in an n-gram model. Then come the words, and then the pairs.
class Rows {
 public:
  // A pair's code is its left word × `words` + its right word. The codes are sorted, and must outlive this.
  Rows(uint32_t words, const uint32_t* codes, size_t pairs) : words(words), codes_(codes) {
    for (uint64_t left = 0; left <= words; ++left) {
      first_pairs_.push_back(uint32_t(std::lower_bound(codes, codes + pairs, left * words) - codes));
    }
  }

  // kNone if it has no row.
  uint32_t pair(uint32_t left, uint32_t right) const {
    const uint32_t code = left * words + right, *end = codes_ + first_pairs_[left + 1];
    const uint32_t* found = std::lower_bound(codes_ + first_pairs_[left], end, code);
    return found < end && *found == code ? words + uint32_t(found - codes_) : kNone;
  }

  const uint32_t words;

 private:
  const uint32_t* const codes_;
  std::vector<uint32_t> first_pairs_;  // of each word on the left
};

}  // namespace chuviet::topics
