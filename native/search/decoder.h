// Search through a lattice of word choices under an n-gram model. It knows no language.
#pragma once

#include <limits>

#include "search/lattice.h"

namespace chuviet {

// Pruning is among the paths that reach one node. The defaults give exact Viterbi search; a beam of 1 is greedy.
struct SearchOptions {
  size_t beam = std::numeric_limits<size_t>::max();
  float threshold = std::numeric_limits<float>::infinity();  // how far below the best a state may be
  bool begin = true, end = true;                             // sentence markers
};

struct Path {
  double score = 0;
  std::vector<uint32_t> arcs;
  std::vector<float> steps{};  // from Decoder only: what each arc added to the score
};

// The states that a search kept, and every step between them. State 0 starts and the last one ends.
struct Trellis {
  struct Edge {
    uint32_t from, to;
    uint32_t arc;  // kNone into the last state
    float score;
  };

  // Each arc's share of the probability of all paths. Returns log10 of that total.
  double posteriors(std::vector<double>& by_arc) const;
  std::vector<Path> best_paths(size_t count) const;

  uint32_t states = 0;
  size_t arcs = 0;
  std::vector<Edge> edges;  // node by node
};

// Holds buffers, so each thread needs its own.
class Decoder {
 public:
  explicit Decoder(const Model& model);

  // The lattice must be closed. The result is valid until the next call.
  const Path& decode(const Lattice& lattice, const SearchOptions& options, Trellis* trellis = nullptr);

 private:
  struct Hypothesis {
    float score;  // below the best of its node
    float step;   // what its arc added
    uint32_t previous, arc;
    int length;      // of its state
    uint32_t ngram;  // the state's longest, which identifies it
  };

  // The hypotheses that reach a node, or that reach it by one row.
  struct Arrivals {
    size_t first, size;    // in history_
    size_t first_context;  // in contexts_
    double best;           // the whole score of the best one
  };

  Arrivals follow(const Lattice& lattice, size_t row, size_t first_context, const SearchOptions& options,
                  Trellis* trellis);
  Arrivals join_rows(const SearchOptions& options, Trellis* trellis, size_t first_edge);
  void look_up(const WordId* words, size_t count);
  void score_arcs(const WordId* words, const float* scores, size_t count);
  void merge_states(size_t first_arc, size_t count, float floor, Trellis* trellis);
  void keep_best(size_t beam, Trellis* trellis, size_t first_edge);
  void open_contexts(size_t first_arc, size_t first_context, WordId likely_next);
  void finish(const SearchOptions& options, Trellis* trellis);

  size_t contexts_end(const Arrivals& arrivals) const { return arrivals.first_context + arrivals.size * order_; }
  uint32_t ngram(size_t hypothesis, int level, size_t arc) const {
    return ngrams_[rows_[hypothesis * order_ + level] + arc];
  }

  const Model& model_;
  const int order_;
  std::vector<Hypothesis> history_, candidates_;
  std::vector<Arrivals> by_node_, by_row_;
  Arrivals live_{};                // at the start of the row in hand
  std::vector<Context> contexts_;  // [hypothesis][level], kept only while some row may still need them
  size_t width_ = 0;               // of a row of arcs
  std::vector<Lookup> lookups_;
  std::vector<float> probs_;
  std::vector<uint32_t> ngrams_;
  std::vector<size_t> rows_;  // [live hypothesis][level], into probs_ and ngrams_
  std::vector<std::pair<uint32_t, uint32_t>> survivors_;  // live hypothesis, arc
  std::vector<float> steps_;  // [live hypothesis][arc]
  std::vector<float> best_by_arc_;
  std::vector<uint32_t> hopeful_;  // the arcs by which some path survives
  std::vector<float> ranked_;
  std::vector<uint32_t> renumbered_;
  float best_ = 0;
  Path path_;
};

}  // namespace chuviet
