// A user's own spellings, which win wherever their letters occur as whole tokens.
#pragma once

#include <string>
#include <unordered_map>

#include "restore/lexicon.h"
#include "text/tokenizer.h"

namespace chuviet {

class Phrases {
 public:
  static constexpr size_t kMaxTokens = 64;

  // A phrase a line.
  explicit Phrases(std::string_view lines);

  bool empty() const { return edges_.empty(); }
  // The marks of each token of the longest phrase that starts at `first` and keeps the typed marks,
  // or null. Of phrases with the same letters, the one listed first wins.
  const std::vector<Marks>* longest(std::string_view text, const Token* first, const Token* end) const;

 private:
  static std::string edge_name(uint32_t node, std::string_view text, const Token& token);

  std::unordered_map<std::string, uint32_t> edges_;
  std::vector<std::vector<std::vector<Marks>>> endings_{1};  // by node
};

}  // namespace chuviet
