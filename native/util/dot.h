#pragma once

#include <cstddef>
#include <numeric>

namespace chuviet {

// It sums in a fixed order, which a compiler may still run side by side.
template <class Number>
float dot_product(const Number* one, const float* other, size_t size) {
  constexpr size_t kLanes = 16;
  float sums[kLanes] = {};
  size_t i = 0;
  for (; i + kLanes <= size; i += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += float(one[i + lane]) * other[i + lane];
  }
  for (; i < size; ++i) sums[0] += float(one[i]) * other[i];
  return std::accumulate(sums, sums + kLanes, 0.0f);
}

}  // namespace chuviet
