// A user's own spellings, wherever their letters occur as whole tokens. Listed ones win; favoured ones only gain.
#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "restore/sources/source.h"

namespace chuviet {
namespace {

constexpr size_t kMaxTokens = 64;

class PhraseTrie {
 public:
  struct Phrase {
    uint32_t first_marks;
    float odds;
    uint32_t same_letters;  // another phrase, or kNone
  };

  // A phrase a line, each after its log10 odds in thousandths if `weighted`.
  PhraseTrie(std::string_view lines, bool weighted) {
    while (!lines.empty()) {
      std::string_view line = lines.substr(0, lines.find('\n'));
      lines.remove_prefix(std::min(line.size() + 1, lines.size()));
      int thousandths = 0;
      if (weighted) line.remove_prefix(std::from_chars(line.data(), line.data() + line.size(), thousandths).ptr - line.data());
      add(line, float(thousandths) / 1000);
    }
  }

  // Visits the phrases that start at a token and keep the typed marks, the shortest first.
  template <class Visit>
  void for_each(const Sentence& sentence, size_t first, Visit visit) const {
    const std::vector<Token>& tokens = sentence.tokens;
    uint64_t prefix = 0;
    for (size_t last = first; last < tokens.size() && last - first < kMaxTokens; ++last) {
      const auto found = endings_.find(prefix = extended(prefix, sentence.text, tokens[last]));
      if (found == endings_.end()) return;
      for (uint32_t number = found->second; number != kNone; number = phrases_[number].same_letters) {
        // A phrase may end in the full stop that no model sees.
        std::vector<const Marks*> marks(std::min(last + 1, sentence.size()) - first);
        bool fits = true;
        for (size_t i = 0; i < marks.size(); ++i) {
          marks[i] = &marks_[phrases_[number].first_marks + i];
          fits &= marks[i]->includes(sentence.readings[first + i].typed);
        }
        if (fits) visit(marks, phrases_[number].odds);
      }
    }
  }

 private:
  static uint64_t extended(uint64_t prefix, std::string_view text, const Token& token) {
    if (token.kind == TokenKind::word) {
      for (int i = 0; i < token.word.size; ++i) prefix = prefix * 257 + token.word.letters[i].base;
    } else {
      for (char byte : token.in(text)) prefix = prefix * 257 + uint8_t(is_ascii_upper(byte) ? byte | 0x20 : byte) + 1;
    }
    return scramble(prefix + (token.kind == TokenKind::word));
  }

  void add(std::string_view line, float odds) {
    tokens_.clear();
    Token token;
    for (Tokenizer tokenizer(line); tokenizer.next(token);) tokens_.push_back(token);
    if (tokens_.empty()) return;
    add_tokens(line, odds);
    const size_t whole = tokens_.size();
    split_glued(line, tokens_, runs_);
    if (!runs_.empty() || tokens_.size() != whole) add_tokens(line, odds);
  }

  void add_tokens(std::string_view line, float odds) {
    const auto first = static_cast<uint32_t>(marks_.size());
    uint64_t prefix = 0;
    for (const Token& token : tokens_) {
      endings_.emplace(prefix = extended(prefix, line, token), kNone);
      marks_.push_back(token.kind == TokenKind::word ? Marks(token.word) : Marks());
    }
    uint32_t& newest = endings_[prefix];
    size_t rivals = 0;
    for (uint32_t number = newest; number != kNone; number = phrases_[number].same_letters) {
      Phrase& other = phrases_[number];
      const bool same = std::equal(marks_.begin() + first, marks_.end(), marks_.begin() + other.first_marks);
      if (same) other.odds = std::max(other.odds, odds);
      if (same || ++rivals == kMaxRivals) return marks_.resize(first);
    }
    phrases_.push_back({first, odds, newest});
    newest = uint32_t(phrases_.size() - 1);
  }

  static constexpr size_t kMaxRivals = 64;  // spellings of the same letters, which keeps the cost linear

  std::unordered_map<uint64_t, uint32_t> endings_;  // by a hash of each prefix: a phrase that ends there, or kNone
  std::vector<Phrase> phrases_;
  std::vector<Marks> marks_;
  std::vector<Token> tokens_;
  std::vector<Range> runs_;
};

// The longest match wins. The models choose among spellings of the same letters.
class ListedPhrases : public Source {
 public:
  explicit ListedPhrases(std::string_view lines) : trie_(lines, false) {}

 private:
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    std::vector<std::vector<const Marks*>> longest;
    for (size_t first = 0; first < sentence.size(); first += longest.empty() ? 1 : longest[0].size()) {
      longest.clear();
      trie_.for_each(sentence, first, [&](const std::vector<const Marks*>& marks, float) {
        if (!longest.empty() && marks.size() > longest[0].size()) longest.clear();
        longest.push_back(marks);
      });
      for (const std::vector<const Marks*>& marks : longest) {
        std::vector<EditLattice::Arc> chain;
        for (size_t i = 0; i < marks.size(); ++i) {
          lattice.claim(first + i);
          chain.push_back(*spelled_arc(sentence, first + i, *marks[i], kPhraseKind));
        }
        lattice.add_chain(sentence.node(first), sentence.node(first + marks.size()), chain);
      }
    }
  }

  const PhraseTrie trie_;
};

class FavouredPhrases : public Source {
 public:
  FavouredPhrases(std::string_view lines, float sharpness) : trie_(lines, true), sharpness_(sharpness) {}

 private:
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    for (size_t first = 0; first < sentence.size(); ++first) {
      trie_.for_each(sentence, first, [&](const std::vector<const Marks*>& marks, float odds) {
        offer_spelling(sentence, first, marks, odds / sharpness_, kMarksKind, lattice);
      });
    }
  }

  const PhraseTrie trie_;
  const float sharpness_;
};

}  // namespace

std::shared_ptr<const Source> phrase_source(std::string_view lines) { return std::make_shared<ListedPhrases>(lines); }

std::shared_ptr<const Source> favoured_source(std::string_view lines, float sharpness) {
  return std::make_shared<FavouredPhrases>(lines, sharpness);
}

}  // namespace chuviet
