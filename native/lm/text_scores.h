// Scores of white-space separated text.
#pragma once

#include <vector>

#include "lm/model.h"

namespace chuviet {

struct Framing {
  bool begin = true, end = true;
  // Training takes a written <s> or </s> for white space; KenLM's module scores it as a word.
  bool skip_written_markers = true;
};

struct TextTotals {
  double known_prob = 0, unknown_prob = 0;  // log10
  uint64_t sentences = 0, tokens = 0, unknown = 0;
  uint64_t impossible = 0;  // tokens of probability 0
};

class TextScores {
 public:
  // A sentence a line.
  void score_lines(const Model& model, std::string_view text, Framing framing) {
    clear();
    bool open = false;
    const auto start = [&] {
      if (!open) begin_sentence(framing);
      open = true;
    };
    split_lines(
        text, [&](std::string_view word) { start(), add_word(model, word, framing); },
        [&] { start(), end_sentence(framing), open = false; });
    finish(model);
  }

  // One sentence, whatever line breaks it holds.
  void score_sentence(const Model& model, std::string_view text, Framing framing) {
    clear();
    begin_sentence(framing);
    split_lines(text, [&](std::string_view word) { add_word(model, word, framing); }, [] {});
    end_sentence(framing);
    finish(model);
  }

  double sentence_prob(Range sentence) const {
    double total = 0;
    for (uint32_t i = sentence.begin; i < sentence.end; ++i) total += scores[i].prob;
    return total;
  }

  TextTotals totals() const {
    TextTotals totals;
    for (Range sentence : sentences) {
      ++totals.sentences;
      totals.tokens += sentence.size();
      for (uint32_t i = sentence.begin; i < sentence.end; ++i) {
        (words[i] == kUnknown ? totals.unknown_prob : totals.known_prob) += scores[i].prob;
        totals.unknown += words[i] == kUnknown;
        totals.impossible += scores[i].prob < -1e30f;
      }
    }
    return totals;
  }

  std::vector<WordId> words;
  std::vector<Scored> scores;
  std::vector<Range> sentences;  // the predicted words of each

 private:
  // Words wait in a batch for their ids, so that the vocabulary's cache misses overlap.
  static constexpr size_t kBatch = 32;
  struct Waiting {
    std::string_view word;
    size_t position;
  };

  void clear() {
    waiting_count_ = 0;
    words.clear();
    sentences.clear();
  }

  void begin_sentence(Framing framing) {
    words.push_back(kNone);
    if (framing.begin) words.push_back(kBegin);
    sentences.push_back({static_cast<uint32_t>(words.size()), 0});
  }

  void add_word(const Model& model, std::string_view word, Framing framing) {
    if (word[0] == '<' && framing.skip_written_markers && (word == "<s>" || word == "</s>")) return;
    model.vocabulary().expect(word);
    waiting_[waiting_count_++] = {word, words.size()};
    words.push_back(kUnknown);
    if (waiting_count_ == kBatch) find_ids(model.vocabulary());
  }

  void find_ids(const Vocabulary& vocabulary) {
    for (size_t i = 0; i < waiting_count_; ++i) words[waiting_[i].position] = vocabulary.id(waiting_[i].word);
    waiting_count_ = 0;
  }

  void end_sentence(Framing framing) {
    if (framing.end) words.push_back(kEnd);
    if (words.size() >= kNone) throw InputError("more than four billion words in one piece of text");
    sentences.back().end = static_cast<uint32_t>(words.size());
  }

  void finish(const Model& model) {
    find_ids(model.vocabulary());
    scores.resize(words.size());
    model.score(words.data(), words.size(), scores.data());
  }

  Waiting waiting_[kBatch];
  size_t waiting_count_ = 0;
};

}  // namespace chuviet
