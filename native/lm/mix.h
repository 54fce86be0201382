#pragma once

#include "lm/tables.h"

namespace chuviet {

// One backoff model with the n-grams of all, each at its weighted mean probability. A model gives
// nothing to a word that it does not know, so the result still sums to 1.
Tables mix(const std::vector<const Model*>& models, const std::vector<double>& weights, int threads);

}  // namespace chuviet
