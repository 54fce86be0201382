// What a sentence shows of its writer, and of each token, before any search.
#pragma once

#include "repair/user_words.h"
#include "repair/weights.h"
#include "restore/english.h"
#include "restore/sentence.h"

namespace chuviet {

// All that the sources know beside the n-grams. Threads share it.
struct Knowledge {
  Spellings spellings;
  UserWords user_words;
  EnglishWords english;
  RepairWeights weights;
  RepairKinds kinds;
};

using Span = std::pair<size_t, size_t>;  // bytes

inline constexpr float kFinished = -2;  // log10 of a rate of dropping that means that the writer drops none

enum class Role : uint8_t {
  ordinary,
  opening,  // its capital may only start the sentence
  name,
  acronym,
  attached,  // a unit, a label, an initial, or a part of a formula, an emoticon or a compound
  kept,      // by the user, as quoted code, or as an earlier pass wrote it
};

struct TokenEvidence {
  Role role = Role::ordinary;
  const Form* form = nullptr;
  WordId word = kUnknown;  // just as it was typed
  float fit = 0;      // log10 of how much more often than by chance it stands beside its two neighbours
  float dropped = 0;  // log10 of the chance that this writer leaves off a word's marks, by the other words
  float english = 0;  // log10 of the odds that an English word stands here, by the other words
};

class Evidence {
 public:
  explicit Evidence(const Knowledge& known) : known(known) {}

  // `style` is that of its line. The spans that are `settled` are in order.
  void read(const Sentence& sentence, Style style, const std::vector<Span>& settled = {});

  const TokenEvidence& operator[](size_t token) const { return tokens_[token]; }
  // log10 of the chance of typing one set of marks for another.
  float mark_score(size_t token, const Marks& typed, const Marks& meant, const MarkCosts& costs) const;

  const Knowledge& known;
  float informal = 0;
  bool shouted = false;
  float chat = 0, error = 0;  // log10 of how common each is in such a line, against an informal one

 private:
  void find_roles(const Sentence& sentence);
  void find_kept(const Sentence& sentence, const std::vector<Span>& settled);
  void weigh_dropping(const Sentence& sentence);
  void weigh_fit(const Sentence& sentence, float literary);
  void weigh_english(const Sentence& sentence);

  float unfamiliar_ = 0;  // as old books are, where the models are often surprised by what is right
  std::vector<TokenEvidence> tokens_;
  std::vector<float> scratch_;
};

}  // namespace chuviet
