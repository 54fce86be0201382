#include "restore/network_tables.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "restore/lexicon.h"
#include "util/dot.h"

namespace chuviet {
namespace {

constexpr size_t kClasses = Marks::kClasses;

}  // namespace

void VectorTable::add_row(size_t row, float* __restrict to) const {
  const int8_t* from = values + row * width;
  const float scale = scales[row];
  for (size_t i = 0, size = width; i < size; ++i) to[i] += float(from[i]) * scale;
}

float VectorTable::dot(size_t row, const float* vector) const { return dot_product(values + row * width, vector, width) * scales[row]; }

NetworkTables::NetworkTables(VectorTable words, VectorTable styles, VectorTable pairs, VectorTable forms, Vocabulary vocabulary,
                             const bool* compatible)
    : words(words), styles(styles), pairs(pairs), forms(forms), vocabulary_(vocabulary), compatible_(compatible),
      pair_index_(words.rows, vocabulary.pairs, pairs.rows - 1) {}

bool NetworkTables::holds(const TokenBatch& batch) const {
  const auto below = [&](const int64_t* numbers, size_t limit) {
    return std::all_of(numbers, numbers + batch.size(), [&](int64_t number) { return size_t(number) < limit; });
  };
  return below(batch.words, words.rows) && below(batch.styles, styles.rows) && below(batch.marks, kClasses);
}

void NetworkTables::add_inputs(const TokenBatch& batch, float* tokens, float* gaps) const {
  const size_t size = batch.size(), boundary = vocabulary_.boundary;
  for (size_t i = 0; i < size; ++i) {
    words.add_row(batch.words[i], tokens + i * words.width);
    styles.add_row(batch.styles[i], tokens + i * words.width);
  }
  for (size_t i = 0; i < size + batch.sentences; ++i) {
    const size_t left = i < batch.sentences ? boundary : batch.words[i - batch.sentences];
    const uint32_t pair = pair_index_.find(left, i < size ? batch.words[i] : boundary);
    pairs.add_row(pair == kNone ? 0 : pair + 1, gaps + i * pairs.width);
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
