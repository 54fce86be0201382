#include "repair/user_words.h"

namespace chuviet {

UserWords::UserWords(const Model& model, const std::vector<std::pair<std::string, std::string>>& pairs) {
  for (const auto& [form, meaning] : pairs) {
    if (meaning.empty()) {
      add(form).kept = true;
      continue;
    }
    // A meaning pays nothing for being rare, so only its context chooses among several.
    Expansion expansion(model, meaning, 0);
    State state;
    for (const WordId word : expansion.words) expansion.score -= bounded(model.step(state, word, state).prob);
    add(form).expansions.push_back(std::move(expansion));
  }
}

std::string UserWords::key_of(std::string_view text, const Token& token) {
  if (token.kind == TokenKind::word) return folded(token.word) + ' ';
  std::string key(token.in(text));
  for (char& byte : key) byte = is_ascii_upper(byte) ? char(byte | 0x20) : byte;
  return key + ' ';
}

UserWords::Entry& UserWords::add(std::string_view phrase) {
  std::string key;
  Tokenizer tokenizer(phrase);
  for (Token token; tokenizer.next(token);) entries_[key += key_of(phrase, token)];
  return entries_[key];
}

}  // namespace chuviet
