// A walk over a model's contexts that knows what each follower would get by backing off.
#pragma once

#include <functional>

#include "lm/model.h"

namespace chuviet {

struct Visit {
  int level;  // of the context
  uint32_t node;
  Range children;
  double history_prob;  // log10 of the context itself, by the chain rule
  // For each child: its log probability after the context's suffix, and the node of its own suffix.
  const std::vector<float>& lower;
  const std::vector<uint32_t>& suffixes;
};

// Visits each n-gram of the levels from `first` to `last` that has children, on several threads.
void walk_contexts(const Model& model, int first, int last, int threads, const std::function<void(const Visit&)>& visit);

// Refuses a damaged model in which n-grams share children, as a walk could then take any time.
void check_links(const Model& model);

// Runs task(word) for every word, on several threads.
void for_each_word(const Model& model, int threads, const std::function<void(WordId)>& task);

}  // namespace chuviet
