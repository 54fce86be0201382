// What the repairer has learned of how people write. models/repairer.md describes the table that it reads.
#pragma once

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "restore/lexicon.h"

namespace chuviet {

// A model without smoothing has log probabilities of minus infinity, which no score can be made from.
inline float bounded(float log_probability) { return log_probability > -20 ? std::min(log_probability, 20.0f) : -20; }

// As the vocabulary spells it.
std::string folded(Word word);

struct Expansion {
  Expansion(const Model& model, std::string_view text, float score);

  std::string text;
  std::vector<WordId> words;
  float score;
  bool rude = false;  // and its form has innocent uses too, so it is offered only beside other coarse words
};

// A spelling that informal text uses for something else or, without expansions, a word that the n-grams
// underrate. Frequencies are log10.
struct Form {
  Marks marks;
  float frequency;  // in informal text
  float literal;    // as a word in its own right
  float modelled;   // in the n-grams' text, or 0 if their contexts for it say nothing of its literal use
  std::vector<Expansion> expansions;
  bool chat;     // or else it is a misspelling
  bool acronym;  // edited text has it in capitals
};

// Letters that are typed for others. The tone is no part of it.
struct Rule {
  Word typed, meant;
  bool at_start, at_end, chat;
  float score;
};

// One of two syllables that together misspell a word: sử for xử in "sử lý".
struct Misspelling {
  bool is_first;
  WordId meant;
  float score;
};

// The chance that a line is each of these, or what some feature adds to the log odds of that.
struct Style {
  float informal = 0, literary = 0;

  void add(Style other, float times = 1) { informal += times * other.informal, literary += times * other.literary; }
};

// Letters that a PDF's font lacked: those that only Vietnamese has, or all that Latin-1 lacks.
constexpr size_t kLosses = 2;

class Spellings {
 public:
  Spellings(const Model& model, std::string_view table);

  // All that have the word's letters, whatever their marks.
  const std::vector<Form>& forms(const Word& word) const;
  const Form* form(const Word& word) const;
  const std::vector<Rule>& rules(char first_letter) const { return rules_[first_letter & 31]; }
  const std::vector<Misspelling>& misspellings(WordId first, WordId second) const;

  // The syllable's spelling, or null for any other word of the vocabulary.
  const std::string* syllable(WordId word) const { return syllables_[word].empty() ? nullptr : &syllables_[word]; }
  // The syllables that leave just this word when they lose letters.
  const std::vector<WordId>& before_loss(size_t loss, const Word& word) const;

  bool is_coarse(const Word& word) const { return coarse_.count(folded(word)); }

  // By logistic regression on its first words.
  Style style(std::string_view line) const;

 private:
  void read_row(const Model& model, const std::vector<std::string_view>& cells);
  void index_syllable(WordId id, const Word& word);

  std::unordered_map<uint64_t, std::vector<Form>> forms_;
  std::array<std::vector<Rule>, 32> rules_;
  std::unordered_map<uint64_t, std::vector<Misspelling>> misspellings_;
  std::vector<std::string> syllables_;
  std::array<std::unordered_map<std::string, std::vector<WordId>>, kLosses> before_loss_;
  std::unordered_set<std::string> coarse_;
  std::unordered_map<uint64_t, Style> style_words_;
  Style style_bias_, style_lower_start_, style_open_end_, style_symbol_;
};

template <class Visit>
void for_each_candidate(const Lexicon& lexicon, const Word& word, Visit visit) {
  const Range candidates = lexicon.find(word).candidates;
  for (uint32_t index = candidates.begin; index < candidates.end; ++index) visit(lexicon.candidate(index));
}

}  // namespace chuviet
