// Writes a level in the form that CompactLevel reads.
#pragma once

#include <functional>

#include "lm/model.h"

namespace chuviet {

// Hands the bytes to `emit` piece by piece, and empty pieces while it only reads. Unigrams stay exact.
void write_compact_level(const Model& model, int level, int prob_bits, int backoff_bits,
                         const std::function<void(std::string_view)>& emit);

}  // namespace chuviet
