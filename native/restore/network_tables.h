// The look-ups on either side of the network's encoder. src/chuviet/training/restorer/_network.py does the same in torch.
#pragma once

#include <cstddef>
#include <cstdint>

#include "restore/pair_index.h"

namespace chuviet {

// Vectors in 8 bits, with a scale for each row.
struct VectorTable {
  const int8_t* values;
  const float* scales;
  size_t rows, width;

  void add_row(size_t row, float* to) const;
  float dot(size_t row, const float* vector) const;
};

// Equally long sentences. Each array is [length, sentences].
struct TokenBatch {
  const int64_t *words, *styles, *marks;
  size_t length, sentences;

  size_t size() const { return length * sentences; }
};

class NetworkTables {
 public:
  // As Vocabulary in src/chuviet/tasks/restorer/_network_features.py, whose soundness was checked when it was read.
  struct Vocabulary {
    const int64_t *pairs, *form_starts, *form_classes;
    const float* form_priors;
    size_t boundary;  // the word beyond either end of a sentence
  };

  // compatible[typed * Marks::kClasses + full] says whether class `full` keeps every mark of class `typed`.
  NetworkTables(VectorTable words, VectorTable styles, VectorTable pairs, VectorTable forms, Vocabulary vocabulary,
                const bool* compatible);

  bool holds(const TokenBatch& batch) const;
  // Adds a vector for each token, and one for the pair across each gap and across both ends.
  void add_inputs(const TokenBatch& batch, float* tokens, float* gaps) const;
  // From the encoder's states, Marks::kClasses scores for each token: see Network.log_probabilities.
  void score(const TokenBatch& batch, const float* states, float prior, float floor, float* scores) const;

  const VectorTable words, styles, pairs, forms;

 private:
  const Vocabulary vocabulary_;
  const bool* const compatible_;
  const PairIndex<int64_t> pair_index_;
};

}  // namespace chuviet
