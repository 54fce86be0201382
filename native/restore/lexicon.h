// For each bare spelling, the words of a model's vocabulary that it may stand for.
#pragma once

#include "lm/model.h"
#include "text/word.h"
#include "util/key_table.h"

namespace chuviet {

// A word's marks apart from its letters. Words of more than kMaxLetters get none.
struct Marks {
  static constexpr int kMaxLetters = 12, kClasses = 48;

  uint64_t shapes = 0;  // four bits a letter
  uint8_t tone = kLevel;
  int8_t tone_position = -1;

  Marks() = default;
  explicit Marks(const Word& word);

  bool any() const { return shapes || tone; }
  // One of kClasses, as mark_class() in tasks/_mark_classes.py numbers them.
  int mark_class() const;
  // The same letters with these marks.
  Word on(Word word) const;
  bool operator==(const Marks& other) const { return shapes == other.shapes && tone == other.tone; }
  bool includes(const Marks& typed) const {
    const uint64_t typed_letters = ((typed.shapes | typed.shapes >> 1 | typed.shapes >> 2) & 0x1111111111111111) * 15;
    return (shapes & typed_letters) == typed.shapes && (!typed.tone || tone == typed.tone);
  }
};

// What a word's letter case says, given how the rest of its sentence is written.
enum CaseEvidence { kNoEvidence, kLowerAmongCapitals, kLowerAfterFirst, kCapitalised, kAllCapitals, kCaseKinds };

struct Candidate {
  WordId word;
  bool abbreviation;  // HĐND, but also the đc of chat, so it needs capitals
  uint8_t mark_class;
  Marks marks;
  float case_scores[kCaseKinds];
};

struct Spelling {
  uint64_t key = 0;
  Range candidates;    // in rising order of word
  bool common;         // so common that the vocabulary would hold its bare form, if that were a word
  bool in_english;     // or else `english` is a floor
  float english, vietnamese;  // log10 of its frequency in each language
};

// What a model learns from cased text beside its n-grams. Either part may be empty.
struct WordFacts {
  std::string_view case_shares;  // by word id, two floats: how often it is Capitalised, and ALL CAPITALS
  std::string_view english;      // lines of "word log10-frequency-in-thousandths"
};

class Lexicon {
 public:
  Lexicon(const Model& model, WordFacts facts, float case_weight);

  // The bare letters, five bits each, or 0 for a word that is too long.
  static uint64_t key_of(const Word& word) {
    uint64_t key = 0;
    for (int i = 0; i < word.size; ++i) key = key << 5 | (word.letters[i].base & 31);
    return word.size <= Marks::kMaxLetters ? key : 0;
  }

  // One without candidates if the spelling is unknown.
  const Spelling& find(const Word& word) const { return table_[locate(key_of(word))]; }
  const Candidate& candidate(uint32_t index) const { return candidates_[index]; }
  // These start fetching a spelling, or candidates, that will soon be read.
  void expect(const Word& word) const { prefetch(&table_[home_of_key(key_of(word), shift_)]); }
  void expect(Range candidates) const {
    for (uint32_t index = candidates.begin; index < candidates.end; ++index) prefetch(&candidates_[index]);
  }

  template <class Visit>
  void for_each_english(Visit visit) const {
    for (const Spelling& spelling : table_) {
      if (spelling.in_english) visit(word_of(spelling.key));
    }
  }

 private:
  static Word word_of(uint64_t key);

  size_t locate(uint64_t key) const { return locate_key(table_, shift_, key); }

  std::vector<Candidate> candidates_;
  std::vector<Spelling> table_;
  int shift_;
};

}  // namespace chuviet
