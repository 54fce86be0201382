// Pruning a finished model: each n-gram gets an importance, and the least important go.
#pragma once

#include "lm/tables.h"

namespace chuviet {

// An array for each level, with an entry for each node. Unigrams are never pruned.
using Importance = std::vector<float*>;

// The relative entropy that dropping each n-gram alone would cause (Stolcke 1998, equation 4).
void measure_entropy(const Model& model, const Importance& importance, int threads);

// Raises each n-gram's prefix and suffix to its importance, so any threshold leaves a whole trie.
void protect_parts(const Model& model, const Importance& importance, int threads);

Tables keep_above(const Model& model, const Importance& importance, float threshold, int threads);

}  // namespace chuviet
