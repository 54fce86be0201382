#include "restore/network_tables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "restore/lexicon.h"

namespace chuviet {
namespace {

constexpr size_t kClasses = Marks::kClasses;
constexpr size_t kLanes = 16;  // sums in a fixed order, which a compiler may still run side by side

}  // namespace

void VectorTable::add_row(size_t row, float* __restrict to) const {
  const int8_t* from = values + row * width;
  const float scale = scales[row];
  for (size_t i = 0, size = width; i < size; ++i) to[i] += float(from[i]) * scale;
}

float VectorTable::dot(size_t row, const float* vector) const {
  const int8_t* from = values + row * width;
  float sums[kLanes] = {};
  size_t i = 0;
  for (; i + kLanes <= width; i += kLanes) {
    for (size_t lane = 0; lane < kLanes; ++lane) sums[lane] += float(from[i + lane]) * vector[i + lane];
  }
  for (; i < width; ++i) sums[0] += float(from[i]) * vector[i];
  return std::accumulate(sums, sums + kLanes, 0.0f) * scales[row];
}

NetworkTables::NetworkTables(VectorTable words, VectorTable styles, VectorTable pairs, VectorTable forms, Vocabulary vocabulary,
                             const bool* compatible)
    : words(words), styles(styles), pairs(pairs), forms(forms), vocabulary_(vocabulary), compatible_(compatible) {
  const int64_t *codes = vocabulary.pairs, *end = codes + pairs.rows - 1, *first = codes;
  for (size_t left = 0; left <= words.rows; ++left) {
    while (first < end && *first < int64_t(left * words.rows)) ++first;
    first_pairs_.push_back(uint32_t(first - codes));
  }
}

bool NetworkTables::holds(const TokenBatch& batch) const {
  const auto below = [&](const int64_t* numbers, size_t limit) {
    return std::all_of(numbers, numbers + batch.size(), [&](int64_t number) { return size_t(number) < limit; });
  };
  return below(batch.words, words.rows) && below(batch.styles, styles.rows) && below(batch.marks, kClasses);
}

size_t NetworkTables::pair_row(size_t left, size_t right) const {
  const int64_t code = int64_t(left * words.rows + right), *codes = vocabulary_.pairs, *end = codes + first_pairs_[left + 1];
  const int64_t* found = std::lower_bound(codes + first_pairs_[left], end, code);
  return found < end && *found == code ? size_t(found - codes) + 1 : 0;
}

void NetworkTables::add_inputs(const TokenBatch& batch, float* tokens, float* gaps) const {
  const size_t size = batch.size(), boundary = vocabulary_.boundary;
  for (size_t i = 0; i < size; ++i) {
    words.add_row(batch.words[i], tokens + i * words.width);
    styles.add_row(batch.styles[i], tokens + i * words.width);
  }
  for (size_t i = 0; i < size + batch.sentences; ++i) {
    const size_t left = i < batch.sentences ? boundary : batch.words[i - batch.sentences];
    pairs.add_row(pair_row(left, i < size ? batch.words[i] : boundary), gaps + i * pairs.width);
  }
}

void NetworkTables::score(const TokenBatch& batch, const float* states, float prior, float floor, float* scores) const {
  for (size_t token = 0; token < batch.size(); ++token, states += forms.width, scores += kClasses) {
    const int64_t* starts = vocabulary_.form_starts + batch.words[token];
    size_t candidates[kClasses], count = 0;
    float logits[kClasses];
    for (int64_t form = starts[0]; form < starts[1]; ++form) {
      if (!compatible_[batch.marks[token] * kClasses + vocabulary_.form_classes[form]]) continue;
      candidates[count] = form;
      logits[count++] = forms.dot(form, states) + vocabulary_.form_priors[form];
    }
    std::fill_n(scores, kClasses, count ? floor : 0);
    if (!count) continue;
    const float best = *std::max_element(logits, logits + count);
    const float total = std::accumulate(logits, logits + count, 0.0f, [&](float sum, float logit) { return sum + std::exp(logit - best); });
    const float log_total = std::log(total);
    for (size_t i = 0; i < count; ++i) {
      const size_t form = candidates[i];
      scores[vocabulary_.form_classes[form]] = std::max(logits[i] - best - log_total, floor) - prior * vocabulary_.form_priors[form];
    }
  }
}

}  // namespace chuviet
