// A user's own spellings, which win wherever their letters occur as whole tokens.
#include <algorithm>
#include <unordered_map>

#include "restore/sources/source.h"

namespace chuviet {
namespace {

Marks marks_of(const Token& token) { return token.kind == TokenKind::word ? Marks(token.word) : Marks(); }

class Phrases : public Source {
 public:
  explicit Phrases(std::string_view lines);

 private:
  static constexpr size_t kMaxTokens = 64;

  void offer(const Sentence& sentence, EditLattice& lattice) const override;
  // The marks of each token of the longest phrase that starts at `first` and keeps the typed marks,
  // or null. Of phrases with the same letters, the one listed first wins.
  const std::vector<Marks>* longest(std::string_view text, const Token* first, const Token* end) const;
  static std::string edge_name(uint32_t node, std::string_view text, const Token& token);

  std::unordered_map<std::string, uint32_t> edges_;
  std::vector<std::vector<std::vector<Marks>>> endings_{1};  // by node
};

Phrases::Phrases(std::string_view lines) {
  uint32_t node = 0;
  std::vector<Marks> marks;
  const auto end_phrase = [&] {
    if (node) endings_[node].push_back(marks);
    node = 0;
    marks.clear();
  };
  Token token;
  for (Tokenizer tokenizer(lines); tokenizer.next(token);) {
    if (token.starts_line) end_phrase();
    const auto [edge, is_new] = edges_.emplace(edge_name(node, lines, token), uint32_t(endings_.size()));
    if (is_new) endings_.emplace_back();
    node = edge->second;
    marks.push_back(marks_of(token));
  }
  end_phrase();
}

void Phrases::offer(const Sentence& sentence, EditLattice& lattice) const {
  const std::vector<Token>& tokens = sentence.tokens;
  for (size_t i = 0; i < sentence.size();) {
    const auto* phrase = longest(sentence.text, &tokens[i], tokens.data() + tokens.size());
    if (!phrase) ++i;
    for (size_t part = 0; phrase && part < phrase->size() && i < sentence.size(); ++part, ++i) {
      lattice.claim(i);
      offer_marks(sentence, i, &(*phrase)[part], lattice);
    }
  }
}

const std::vector<Marks>* Phrases::longest(std::string_view text, const Token* first, const Token* end) const {
  const std::vector<Marks>* found = nullptr;
  uint32_t node = 0;
  for (const Token* token = first; token < end && size_t(token - first) < kMaxTokens; ++token) {
    const auto edge = edges_.find(edge_name(node, text, *token));
    if (edge == edges_.end()) break;
    node = edge->second;
    for (const std::vector<Marks>& phrase : endings_[node]) {
      const auto keeps = [](const Marks& marks, const Token& typed) { return marks.includes(marks_of(typed)); };
      if (!std::equal(phrase.begin(), phrase.end(), first, keeps)) continue;
      found = &phrase;
      break;
    }
  }
  return found;
}

std::string Phrases::edge_name(uint32_t node, std::string_view text, const Token& token) {
  std::string name(reinterpret_cast<const char*>(&node), sizeof node);
  if (token.kind == TokenKind::word) return name + token.word.bare();
  for (char byte : token.in(text)) name += is_ascii_upper(byte) ? char(byte | 0x20) : byte;
  return name;
}

}  // namespace

std::shared_ptr<const Source> phrase_source(std::string_view lines) { return std::make_shared<Phrases>(lines); }

}  // namespace chuviet
