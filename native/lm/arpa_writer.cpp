#include <charconv>
#include <cmath>

#include "lm/arpa.h"

namespace chuviet {
namespace {

// Integer arithmetic is several times faster than shortest-form printing.
template <uint64_t kScale>
char* put_fixed(char* out, double size) {
  const auto scaled = static_cast<uint64_t>(size * kScale + 0.5);
  out = std::to_chars(out, out + 10, scaled / kScale).ptr;
  const auto decimals = static_cast<uint32_t>(scaled % kScale);
  if (!decimals) return out;
  char* end = std::to_chars(out, out + 10, static_cast<uint32_t>(decimals + kScale)).ptr;
  *out = '.';
  while (end[-1] == '0') --end;
  return end;
}

// With enough decimals, for its size, to be read back as the same float.
char* put_log(char* out, float value) {
  if (!(value > -1e9f && value < 1e9f)) value = -99;  // ARPA's way to say "never"
  if (value < 0) *out++ = '-';
  const float size = std::fabs(value);
  if (size >= 1 || size == 0) return put_fixed<10'000'000>(out, size);
  if (size >= 1.0f / 8) return put_fixed<100'000'000>(out, size);
  if (size >= 1.0f / 64) return put_fixed<1'000'000'000>(out, size);
  return std::to_chars(out, out + 20, size).ptr;
}

uint32_t parent_of(const Model& model, int level, uint32_t node) {
  uint32_t low = 0, high = std::max(model.size(level - 1), 1u) - 1;
  while (low < high) {
    const uint32_t middle = low + (high - low) / 2;
    if (model.context(level - 1, middle).children.end > node) high = middle;
    else low = middle + 1;
  }
  return low;
}

}  // namespace

std::string format_arpa(const Model& model, int level, Range nodes) {
  if (!nodes.size()) return {};
  const Vocabulary& vocabulary = model.vocabulary();
  // The node's ancestors, where each one's children end, and their words as text.
  uint32_t path[kMaxOrder], ends[kMaxOrder] = {};
  size_t text_ends[kMaxOrder + 1] = {};
  std::string history, out;
  path[level] = nodes.begin;
  for (int above = level - 1; above >= 0; --above) path[above] = parent_of(model, above + 1, path[above + 1]);

  size_t used = 0;
  for (uint32_t node = nodes.begin; node < nodes.end; ++node) {
    path[level] = node;
    int changed = level;
    for (; changed > 0 && path[changed] >= ends[changed - 1]; --changed) {
      uint32_t& parent = path[changed - 1];
      for (;; ++parent) {
        if (parent >= model.size(changed - 1)) throw InputError("the model's n-grams are not linked properly");
        if ((ends[changed - 1] = model.context(changed - 1, parent).children.end) > path[changed]) break;
      }
    }
    history.resize(text_ends[changed]);
    for (; changed < level; ++changed) {
      history.append(vocabulary.word(model.word(changed, path[changed]))) += ' ';
      text_ends[changed + 1] = history.size();
    }

    const std::string_view word = vocabulary.word(model.word(level, node));
    const size_t longest = history.size() + word.size() + 48;
    if (used + longest > out.size()) out.resize(std::max(2 * (used + longest), size_t{nodes.size()} * 56));
    char* at = put_log(&out[used], std::min(model.prob(level, node), 0.0f));
    *at++ = '\t';
    at = std::copy(word.begin(), word.end(), std::copy(history.begin(), history.end(), at));
    if (level + 1 < model.order()) {
      *at++ = '\t';
      at = put_log(at, model.context(level, node).backoff);
    }
    *at++ = '\n';
    used = at - out.data();
  }
  out.resize(used);
  return out;
}

}  // namespace chuviet
