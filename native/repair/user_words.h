// The user's own short forms, and the words that must never be touched. Letter case plays no part.
#pragma once

#include "repair/spellings.h"
#include "text/tokenizer.h"

namespace chuviet {

class UserWords {
 public:
  struct Entry {
    bool kept = false;
    std::vector<Expansion> expansions;
  };
  struct Match {
    const Entry* entry = nullptr;
    size_t end = 0;  // the token after it
  };

  // Each pair is a form and its meaning, which is empty if the form is to be kept.
  UserWords(const Model& model, const std::vector<std::pair<std::string, std::string>>& pairs);

  bool empty() const { return entries_.empty(); }

  // The longest that starts at this token, and for which `wanted(entry)` holds.
  template <class Wanted>
  Match at(std::string_view text, const std::vector<Token>& tokens, size_t first, Wanted wanted) const {
    Match match;
    std::string key;
    for (size_t i = first; i < tokens.size() && !entries_.empty(); ++i) {
      const auto found = entries_.find(key += key_of(text, tokens[i]));
      if (found == entries_.end()) break;
      if (wanted(found->second)) match = {&found->second, i + 1};
    }
    return match;
  }

  // The token after the longest phrase that starts here and must be kept, or 0.
  size_t kept_end(std::string_view text, const std::vector<Token>& tokens, size_t first) const {
    return at(text, tokens, first, [](const Entry& entry) { return entry.kept; }).end;
  }

 private:
  static std::string key_of(std::string_view text, const Token& token);
  Entry& add(std::string_view phrase);

  std::unordered_map<std::string, Entry> entries_;  // each phrase's beginnings too
};

}  // namespace chuviet
