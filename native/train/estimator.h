// From counts to the flat levels of a model, written straight into its file.
#pragma once

#include "train/smoothing.h"

namespace chuviet {

// offsets[level] is where each level goes. With `consume`, the counts are freed on the way.
void estimate(Counts& counts, const Smoothing& smoothing, int file, const std::vector<uint64_t>& offsets,
              bool consume);

}  // namespace chuviet
