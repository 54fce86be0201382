// Puts Vietnamese marks back. Every byte of the text but those of the letters that gain marks stays.
#pragma once

#include <string>

#include "restore/opinions.h"
#include "restore/phrases.h"
#include "search/decoder.h"

namespace chuviet {

// Log10 costs and weights, tuned on dev text.
struct RestorerWeights {
  float letter_case;
  float english_bias;     // against each word of an English span
  float english_switch;   // for starting or ending one
  float accented_margin;  // for deciding that a sentence with marks still lacks some
  float unknown_word;     // the frequency of one particular word outside the vocabulary
  float sharpness;        // scales every score when confidences are computed
};

struct RestoredSyllable {
  size_t start, end;  // code points of the input
  std::string text;
  double confidence;
};

struct Analysis {
  std::string text;
  std::vector<RestoredSyllable> syllables;
  std::vector<std::pair<std::string, double>> alternatives;  // `text` first, each with its probability
};

// Thread-safe. The model must outlive it.
class Restorer {
 public:
  // Without a `network`, the n-grams decide alone.
  Restorer(const Model& model, WordFacts facts, RestorerWeights weights, std::string_view phrases, MarkScorer network)
      : model(model), weights(weights), lexicon(model, facts, weights.letter_case), phrases(phrases),
        network(std::move(network)), knows_english(!facts.english.empty()) {}

  std::string restore(std::string_view text, const SearchOptions& search) const;
  Analysis analyse(std::string_view text, const SearchOptions& search, size_t alternatives) const;

  const Model& model;
  const RestorerWeights weights;
  const Lexicon lexicon;
  const Phrases phrases;
  const MarkScorer network;
  const bool knows_english;
};

}  // namespace chuviet
