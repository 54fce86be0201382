#include "lm/mix.h"

#include <cmath>

#include "lm/walk.h"
#include "util/parallel.h"

namespace chuviet {
namespace {

struct Component {
  const Model& model;
  double weight;
  std::vector<WordId> to_mixed, from_mixed;
};

void add_level(const Component& from, int wanted, int level, Range nodes, WordId* words, TableBuilder& builder) {
  if (nodes.size() > 1000) checkpoint();
  for (uint32_t node = nodes.begin; node < nodes.end; ++node) {
    words[level] = from.to_mixed[from.model.word(level, node)];
    if (level == wanted) builder.add(level, words, 0, 0);
    else add_level(from, wanted, level + 1, from.model.context(level, node).children, words, builder);
  }
}

// `states` holds each model's state before this node, and has room for those of deeper ones.
void fill(const std::vector<Component>& components, Tables& tables, size_t level, uint32_t index, State* states) {
  Node& node = tables.levels[level][index];
  State* after = states + components.size();
  double prob = 0;
  for (size_t i = 0; i < components.size(); ++i) {
    const WordId own = components[i].from_mixed[node.word];
    const Scored scored = components[i].model.step(states[i], own == kNone ? kUnknown : own, after[i]);
    if (own != kNone) prob += components[i].weight * std::pow(10.0, scored.prob);
  }
  node.prob = node.word == kBegin && !level ? 0 : std::min(static_cast<float>(std::log10(prob)), 0.0f);
  const uint32_t end = tables.levels[level][index + 1].first_child;
  if (end - node.first_child > 1000) checkpoint();
  for (uint32_t child = node.first_child; child < end; ++child) fill(components, tables, level + 1, child, after);
}

}  // namespace

Tables mix(const std::vector<const Model*>& models, const std::vector<double>& weights, int threads) {
  Vocabulary all;
  int order = 0;
  for (const Model* model : models) {
    check_links(*model);
    order = std::max(order, model->order());
    for (WordId id = 0; id < model->size(0); ++id) all.add(model->vocabulary().word(id));
  }
  std::vector<WordId> new_ids;
  const auto vocabulary = std::make_shared<Vocabulary>(in_search_order(all, new_ids));
  std::vector<Component> components;
  for (const Model* model : models) {
    Component component{*model, weights.at(components.size()), {}, std::vector<WordId>(all.size(), kNone)};
    for (WordId id = 0; id < model->size(0); ++id) {
      component.to_mixed.push_back(vocabulary->id(model->vocabulary().word(id)));
      component.from_mixed[component.to_mixed.back()] = id;
    }
    components.push_back(std::move(component));
  }

  TableBuilder builder(vocabulary, order);
  parallel_for(order, threads, [&](size_t from_top, int) {
    const int level = order - 1 - static_cast<int>(from_top);
    WordId words[kMaxOrder];
    for (const Component& from : components) {
      if (level < from.model.order()) add_level(from, level, 0, {0, from.model.size(0)}, words, builder);
    }
    builder.sort(level);
  });
  Tables tables = builder.build(threads);
  for_each_word(*tables.view(), threads, [&](WordId word) {
    std::vector<State> states((order + 1) * components.size());
    fill(components, tables, 0, word, states.data());
  });
  tables.renormalise(threads);
  return tables;
}

}  // namespace chuviet
