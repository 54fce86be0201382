// Puts Vietnamese marks back, and makes whatever other edits its sources offer. Every other byte stays.
#pragma once

#include <string>

#include "restore/network_scores.h"
#include "restore/sources/source.h"
#include "restore/topics/scorer.h"
#include "restore/weights.h"
#include "search/decoder.h"

namespace chuviet {

struct TokenEdit {
  size_t start, end;  // code points of the input
  std::string text, kind;
};

// What one edit of the best path wrote, which is one syllable unless it joins or expands tokens.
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
  // Without a `network`, the n-grams decide alone. Only its doubts are put to the `topics`.
  Restorer(const Model& model, WordFacts facts, RestorerWeights weights, const SourceOptions& sources, MarkScorer network,
           const topics::Weights* topics)
      : model(model), weights(weights), lexicon(model, facts, weights.letter_case),
        sources(make_sources(lexicon, weights, sources)), network(std::move(network)),
        topic_scorer(topics ? std::make_optional<topics::Scorer>(*topics, model, weights) : std::nullopt),
        knows_english(!facts.english.empty()), field(sources.field) {}

  // A network scores only the tokens that it has read. So one restorer settles the tokens, with the edits
  // of its best path that do more than add marks, and another may then restore the text that results.
  std::string settle_tokens(std::string_view text, const SearchOptions& search) const;
  std::vector<TokenEdit> token_edits(std::string_view text, const SearchOptions& search) const;

  std::string restore(std::string_view text, const SearchOptions& search) const;
  // For a caller that has tokenised the text: the words among `tokens` gain their marks. It needs a restorer
  // without a network, which would read the text for itself.
  void mark_words(std::string_view text, std::vector<Token>& tokens, const SearchOptions& search) const;
  Analysis analyse(std::string_view text, const SearchOptions& search, size_t alternatives) const;

  const Model& model;
  const RestorerWeights weights;
  const Lexicon lexicon;
  const Sources sources;
  const MarkScorer network;
  const std::optional<topics::Scorer> topic_scorer;
  const bool knows_english;
  const Field field;
};

}  // namespace chuviet
