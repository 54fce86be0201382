// The topics as evidence for the words that the network doubts: some way from vắc xin, tiem is still tiêm.
#pragma once

#include "restore/network_tables.h"
#include "restore/sentence.h"
#include "restore/topics/context.h"
#include "restore/weights.h"

namespace chuviet::topics {

// What it points to must outlive any scorer.
struct Weights {
  std::string_view words;  // a line for each
  Rows rows;
  VectorTable vectors;
  const Vector* mixes;
};

class Scorer {
 public:
  Scorer(const Weights& topics, const Model& model, const RestorerWeights& weights);

  // Changes the network's scores of a sentence, Marks::kClasses for each token. A token's best keeps its score.
  void add_scores(const Sentence& sentence, float* scores) const;

 private:
  struct Form {
    uint32_t row;
    uint8_t mark_class;
    float chance;  // beside that of its token's best form
    float gain = 0;
  };

  void add_likely_forms(const Sentence& sentence, size_t token, const float* scores, std::vector<Form>& forms) const;
  void share_out(const Vector& context, Form* before, Form* first, Form* end) const;

  const Weights& topics_;
  const RestorerWeights weights_;
  std::vector<uint32_t> rows_;  // by word of the model
};

}  // namespace chuviet::topics
