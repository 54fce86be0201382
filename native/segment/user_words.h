// A user's words, which are always kept whole.
#pragma once

#include <unordered_map>

#include "segment/pieces.h"

namespace chuviet {

class UserWords {
 public:
  static constexpr size_t kMaxPieces = 64;

  // A word a line.
  explicit UserWords(std::string_view lines);

  // Matches whole tokens: the leftmost first, and there the longest. Marks count unless the sentence lacks them.
  void apply(std::vector<Piece>& pieces) const;

 private:
  size_t longest_match(const std::vector<Piece>& pieces, size_t begin, bool bare) const;

  std::unordered_map<uint64_t, bool> prefixes_;  // whether each is a whole word
};

}  // namespace chuviet
