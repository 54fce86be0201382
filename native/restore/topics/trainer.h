// Learns the topics by telling each word of a text from others that follow the same word or pair elsewhere in it.
// So it learns only what n-grams miss, and its scores can be added to theirs (Gutmann and Hyvärinen 2010).
#pragma once

#include "restore/topics/context.h"

namespace chuviet::topics {

class Trainer {
 public:
  // It changes `vectors`, one for each of the rows, and `mixes`.
  Trainer(Rows rows, Vector* vectors, size_t count, Vector* mixes);

  // One pass over words' rows, with kBegin before each sentence. The rate goes from `first_rate` to `last_rate`.
  // Returns the mean score of the text's own words.
  double learn(const uint16_t* text, size_t size, float first_rate, float last_rate);

  const Rows rows;

 private:
  struct Token {
    uint32_t word, pair;  // rows; the pair is the one that the word ends, or kNone

    // What the next token is said to follow.
    uint32_t last_row() const { return pair == kNone || word == kBegin ? word : pair; }
  };

  void gather_followers(const uint16_t* text, size_t size);
  Token token_at(const uint16_t* word) const { return {word[0], rows.pair(word[-1], word[0])}; }
  Vector vector_of(Token token) const;
  void expect(Token token) const;
  double learn_sentence(const uint16_t* words, size_t size, float rate);
  void step(Token token, const Vector& gradient, float scale, float square, float rate);

  Vector *const vectors_, *const mixes_;
  std::vector<float> squares_;  // of each row's gradients so far, for Adagrad
  std::vector<size_t> first_followers_;  // by row
  std::vector<Token> followers_;
  uint64_t draws_ = 0;
};

}  // namespace chuviet::topics
