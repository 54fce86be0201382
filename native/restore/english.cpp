#include "restore/english.h"

#include <cmath>

namespace chuviet {
namespace {

constexpr size_t kSymbols = 27, kPairs = kSymbols * kSymbols;
// These three were chosen on dev text typed as keystrokes, with benchmarks/keystrokes.py.
constexpr double kSmoothing = 10;   // how many sightings the estimate from a shorter history is worth
constexpr double kUnlisted = 0.03;  // the weight of English words that the lexicon lacks
constexpr double kCaseChances[kCaseKinds] = {1.0, 0.7, 0.7, 0.5, 0.1};

// Visits each letter and the word's end, as a place in a table of trigrams.
template <class Visit>
void for_each_trigram(const Word& word, Visit visit) {
  size_t trigram = 0;
  for (int i = 0; i <= word.size; ++i) {
    trigram = trigram % kPairs * kSymbols + (i < word.size ? word.letters[i].base & 31 : 0);
    visit(trigram);
  }
}

// Turns counts of n-grams into chances of their last letters, leaning on those of their suffixes.
void interpolate(std::vector<float>& counts, const std::vector<float>& shorter) {
  for (size_t first = 0; first < counts.size(); first += kSymbols) {
    double total = kSmoothing;
    for (size_t i = first; i < first + kSymbols; ++i) total += counts[i];
    for (size_t i = first; i < first + kSymbols; ++i) {
      counts[i] = static_cast<float>((counts[i] + kSmoothing * shorter[i % shorter.size()]) / total);
    }
  }
}

}  // namespace

EnglishWords::EnglishWords(const Lexicon& lexicon) : chances_(kPairs * kSymbols) {
  std::vector<float> singles(kSymbols), pairs(kPairs);
  lexicon.for_each_english([&](const Word& word) {
    for_each_trigram(word, [&](size_t at) { ++singles[at % kSymbols], ++pairs[at % kPairs], ++chances_[at]; });
  });
  interpolate(singles, {1.0f / kSymbols});
  interpolate(pairs, singles);
  interpolate(chances_, pairs);
}

double EnglishWords::spelling_chance(const Word& word) const {
  double chance = 1;
  for_each_trigram(word, [&](size_t at) { chance *= chances_[at]; });
  return chance;
}

double EnglishWords::frequency(const Spelling& spelling, double spelling_chance) {
  return (spelling.in_english ? std::pow(10.0, spelling.english) : 0) + kUnlisted * spelling_chance;
}

double EnglishWords::case_chance(CaseEvidence evidence) { return kCaseChances[evidence]; }

}  // namespace chuviet
