#include "lm/prune.h"

#include <cmath>

#include "lm/walk.h"
#include "util/parallel.h"

namespace chuviet {

void measure_entropy(const Model& model, const Importance& importance, int threads) {
  constexpr double kTiny = 1e-12;
  check_links(model);
  walk_contexts(model, 0, model.order() - 2, threads, [&](const Visit& context) {
    const int level = context.level + 1;
    const auto prob_of = [&](uint32_t i) { return std::pow(10.0, model.prob(level, context.children.begin + i)); };
    double left = 1, lower_left = 1;
    for (uint32_t i = 0; i < context.children.size(); ++i) {
      left -= prob_of(i);
      lower_left -= std::pow(10.0, context.lower[i]);
    }
    left = std::max(left, kTiny);
    lower_left = std::max(lower_left, kTiny);
    const double history = std::pow(10.0, context.history_prob);
    for (uint32_t i = 0; i < context.children.size(); ++i) {
      const double prob = std::max(prob_of(i), kTiny), lower = std::max(std::pow(10.0, context.lower[i]), kTiny);
      const double backoff = (left + prob) / (lower_left + lower);
      const double change = prob * std::log(prob / (backoff * lower)) + left * std::log(left / lower_left / backoff);
      importance[level][context.children.begin + i] = static_cast<float>(history * std::max(change, 0.0));
    }
  });
}

void protect_parts(const Model& model, const Importance& importance, int threads) {
  for (int level = model.order() - 1; level > 1; --level) {
    std::vector<uint32_t> suffixes(model.size(level), kNone);
    float *longer = importance[level], *shorter = importance[level - 1];
    walk_contexts(model, level - 1, level - 1, threads, [&](const Visit& context) {
      std::copy(context.suffixes.begin(), context.suffixes.end(), &suffixes[context.children.begin]);
      const float best = *std::max_element(longer + context.children.begin, longer + context.children.end);
      shorter[context.node] = std::max(shorter[context.node], best);
    });
    for (uint32_t node = 0; node < suffixes.size(); ++node) {
      if (suffixes[node] != kNone) shorter[suffixes[node]] = std::max(shorter[suffixes[node]], longer[node]);
    }
  }
}

Tables keep_above(const Model& model, const Importance& importance, float threshold, int threads) {
  Tables tables{model.shared_vocabulary(), std::vector<std::vector<Node>>(model.order())};
  std::vector<uint32_t> kept(model.size(0)), kept_children;
  for (WordId word = 0; word < kept.size(); ++word) kept[word] = word;
  for (int level = 0; level < model.order(); ++level) {
    checkpoint();
    for (uint32_t node : kept) {
      const auto first_child = static_cast<uint32_t>(kept_children.size());
      tables.levels[level].push_back({model.word(level, node), model.prob(level, node), 0, first_child});
      const Range children = model.context(level, node).children;
      for (uint32_t child = children.begin; child < children.end; ++child) {
        if (importance[level + 1][child] > threshold) kept_children.push_back(child);
      }
    }
    tables.levels[level].push_back({0, 0, 0, static_cast<uint32_t>(kept_children.size())});
    kept.swap(kept_children);
    kept_children.clear();
  }
  tables.renormalise(threads);
  return tables;
}

}  // namespace chuviet
