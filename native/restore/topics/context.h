// A linear model of what a sentence is about. It says how much likelier a word is than its nearest neighbours suggest:
// the product of its vector, and that of the pair that it ends, with a sum over the tokens beyond the n-grams' sight.
#pragma once

#include <array>
#include <vector>

#include "restore/pair_index.h"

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
  Rows(uint32_t words, const uint32_t* codes, size_t pairs) : words(words), index_(words, codes, pairs) {}

  // kNone if it has no row.
  uint32_t pair(uint32_t left, uint32_t right) const {
    const uint32_t found = index_.find(left, right);
    return found == kNone ? kNone : words + found;
  }

  const uint32_t words;

 private:
  PairIndex<uint32_t> index_;
};

}  // namespace chuviet::topics
