// Search through a lattice of word choices under an n-gram model. It knows no language.
#pragma once

#include <limits>

#include "lm/model.h"

namespace chuviet {

// A row of options for each position, each row in rising order of word.
struct Lattice {
  std::vector<WordId> words;
  std::vector<float> scores;  // log10, added to the model's
  std::vector<uint32_t> starts{0};

  size_t size() const { return starts.size() - 1; }
  void add(WordId word, float score) {
    words.push_back(word);
    scores.push_back(score);
  }
  void end_position() { starts.push_back(static_cast<uint32_t>(words.size())); }
  void clear() {
    words.clear();
    scores.clear();
    starts.resize(1);
  }
};

// The defaults give exact Viterbi search; a beam of 1 is greedy.
struct SearchOptions {
  size_t beam = std::numeric_limits<size_t>::max();
  float threshold = std::numeric_limits<float>::infinity();  // how far below the best a state may be
  bool begin = true, end = true;                             // sentence markers
};

struct Path {
  double score = 0;
  std::vector<uint32_t> options;  // one index into the lattice's arrays for each position
  std::vector<float> steps{};     // from Decoder only: what each position added to the score
};

// The states that a search kept, and every step between them. State 0 starts and the last one ends.
struct Trellis {
  struct Edge {
    uint32_t from, to;
    uint32_t option;  // kNone into the last state
    float score;
  };

  // Each option's share of the probability of all paths. Returns log10 of that total.
  double posteriors(std::vector<double>& by_option) const;
  std::vector<Path> best_paths(size_t count) const;

  uint32_t states = 0;
  size_t options = 0;
  std::vector<Edge> edges;  // position by position
};

// Holds buffers, so each thread needs its own.
class Decoder {
 public:
  explicit Decoder(const Model& model);

  // Valid until the next call.
  const Path& decode(const Lattice& lattice, const SearchOptions& options, Trellis* trellis = nullptr);

 private:
  struct Hypothesis {
    float score;  // below the best of its position
    float step;   // what its option added
    uint32_t previous, option;
    int length;     // of its state
    uint32_t node;  // the state's longest n-gram, which identifies it
  };

  void look_up(const WordId* words, size_t count);
  void score_options(const WordId* words, const float* scores, size_t count);
  void merge_states(size_t first_option, size_t count, float floor, Trellis* trellis);
  void keep_best(size_t beam, Trellis* trellis, size_t first_edge);
  void open_contexts(size_t first_option, WordId likely_next);
  void finish(const SearchOptions& options, Trellis* trellis);

  uint32_t node(size_t hypothesis, int level, size_t option) const {
    return nodes_[rows_[hypothesis * order_ + level] + option];
  }

  const Model& model_;
  const int order_;
  std::vector<Hypothesis> history_, candidates_;
  size_t first_live_ = 0;  // history_ from here on is the current position
  std::vector<Context> contexts_;  // [live hypothesis][level]
  size_t width_ = 0;               // of a row of options
  std::vector<Lookup> lookups_;
  std::vector<float> probs_;
  std::vector<uint32_t> nodes_;
  std::vector<size_t> rows_;  // [live hypothesis][level], into probs_ and nodes_
  std::vector<std::pair<uint32_t, uint32_t>> survivors_;  // live hypothesis, option
  std::vector<float> steps_;  // [live hypothesis][option]
  std::vector<float> ranked_;
  std::vector<uint32_t> renumbered_;
  float best_ = 0;
  Path path_;
};

}  // namespace chuviet
