// What the restorer knows of English beyond the frequencies in its lexicon.
#pragma once

#include "restore/lexicon.h"

namespace chuviet {

class EnglishWords {
 public:
  // Counts the letters of the lexicon's English words, which takes some milliseconds.
  explicit EnglishWords(const Lexicon& lexicon);

  // The chance of these letters in a word that no list has, by letter trigrams: "hats" could be one, "vieetj" not.
  double spelling_chance(const Word& word) const;
  // How common the word is in English, whether or not the lexicon lists it.
  static double frequency(const Spelling& spelling, double spelling_chance);
  // The chance that a foreign word among Vietnamese ones has this letter case.
  static double case_chance(CaseEvidence evidence);

 private:
  std::vector<float> chances_;  // [letter before last][last letter][next letter], where 0 is the word's edge
};

}  // namespace chuviet
