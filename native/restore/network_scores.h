// A network's scores for each token's marks. It is asked about many sentences at once, a bounded
// way ahead of the search, so that a line of any length needs little memory.
#pragma once

#include <functional>

#include "restore/glued.h"
#include "restore/lexicon.h"
#include "text/sentences.h"

namespace chuviet {

// From sentences of keys in their letter case, a sentence a line, to Marks::kClasses log10 scores for each key.
using MarkScorer = std::function<std::vector<float>(const std::string& keys)>;

class NetworkScores {
 public:
  // If `capitalised`, the network is shown a capital on each word, which is how it learned addresses.
  NetworkScores(const MarkScorer& scorer, std::string_view text, size_t max_tokens, bool capitalised)
      : scorer_(scorer), text_(text), reader_(text, max_tokens, SentenceReader::Escapes::skipped), capitalised_(capitalised) {}

  // The rows of the next sentence, which has this many modelled tokens.
  float* next(size_t tokens) {
    if (tokens && used_ == scores_.size()) read_ahead();
    float* rows = scores_.data() + used_;
    used_ += tokens * Marks::kClasses;
    return rows;
  }

 private:
  // Enough for an ordinary block of a file at once. It changes only speed and memory.
  static constexpr size_t kBatchTokens = 80'000;

  static void capitalise(std::vector<Token>& sentence) {
    for (Token& token : sentence) {
      if (token.kind != TokenKind::word || !token.word.could_be_syllable()) continue;
      for (int i = 0; i < token.word.size; ++i) token.word.letters[i].upper = !i;
    }
  }

  void read_ahead() {
    std::string keys;
    std::vector<Token> sentence;
    std::vector<Range> glued_runs;
    size_t tokens = 0;
    while (tokens < kBatchTokens && reader_.next(sentence)) {
      split_glued(text_, sentence, glued_runs);
      if (capitalised_) capitalise(sentence);
      tokens += append_keys(text_, sentence, true, keys);
    }
    scores_ = scorer_(keys);
    used_ = 0;
    if (scores_.size() != tokens * Marks::kClasses) throw InputError("the network scored the wrong number of tokens");
  }

  const MarkScorer& scorer_;
  std::string_view text_;
  SentenceReader reader_;
  bool capitalised_;
  std::vector<float> scores_;
  size_t used_ = 0;
};

}  // namespace chuviet
