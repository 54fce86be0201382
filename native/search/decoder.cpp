#include "search/decoder.h"

namespace chuviet {
namespace {

// Stands for probability 0, so that paths through an unsmoothed model can still be compared.
constexpr float kImpossible = -100, kInfinity = std::numeric_limits<float>::infinity();

// Rows of options are padded to whole vectors, which every supported processor has.
constexpr size_t kLanes = 4;
using Floats = float __attribute__((vector_size(4 * kLanes)));
using Nodes = uint32_t __attribute__((vector_size(4 * kLanes)));

template <class T>
void make_room(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

Decoder::Decoder(const Model& model) : model_(model), order_(model.order()) {}

const Path& Decoder::decode(const Lattice& lattice, const SearchOptions& options, Trellis* trellis) {
  history_.assign(1, {0, 0, kNone, kNone, options.begin && order_ > 1, kBegin});
  first_live_ = 0;
  path_.score = 0;
  make_room(contexts_, order_);
  contexts_[0] = model_.context(0, kBegin);
  if (trellis) trellis->edges.clear();

  for (size_t position = 0; position < lattice.size(); ++position) {
    const size_t first = lattice.starts[position], end = lattice.starts[position + 1];
    const size_t first_edge = trellis ? trellis->edges.size() : 0;
    score_options(&lattice.words[first], &lattice.scores[first], end - first);
    merge_states(first, end - first, best_ - options.threshold, trellis);
    if (candidates_.size() > options.beam) keep_best(options.beam, trellis, first_edge);
    open_contexts(first, end < lattice.words.size() ? lattice.words[end] : kEnd);
    path_.score += best_;
  }
  path_.options.resize(lattice.size());
  path_.steps.resize(lattice.size());
  finish(options, trellis);
  if (trellis) trellis->options = lattice.words.size();
  return path_;
}

// Finds the options among the children of every live context, into the rows of probs_ and nodes_.
void Decoder::look_up(const WordId* words, size_t count) {
  const size_t live = history_.size() - first_live_;
  width_ = (count + kLanes - 1) / kLanes * kLanes;
  make_room(probs_, (live * order_ + 2) * width_);
  make_room(nodes_, (live * order_ + 2) * width_);
  make_room(rows_, live * order_);
  make_room(lookups_, live * order_);
  const size_t no_matches = width_;
  size_t used = 2 * width_, searches = 0;
  for (size_t h = 0; h < live; ++h) {
    const int length = history_[first_live_ + h].length, shared = h ? history_[first_live_ + h - 1].length : 0;
    rows_[h * order_] = 0;
    for (int level = 1; level <= length; ++level) {
      const size_t slot = h * order_ + level;
      const Range children = contexts_[slot - 1].children;
      // Neighbours usually end in the same words, and then share the search.
      const Range above = level <= shared ? contexts_[slot - 1 - order_].children : Range{};
      if (!children.size()) {
        rows_[slot] = no_matches;
      } else if (above.begin == children.begin && above.size()) {
        rows_[slot] = rows_[slot - order_];
      } else {
        lookups_[searches++] = {level, children, &probs_[used], &nodes_[used]};
        rows_[slot] = used;
        used += width_;
      }
    }
  }
  std::fill_n(nodes_.begin(), used, kNone);
  for (size_t i = 0; i < count; ++i) probs_[i] = model_.prob(0, nodes_[i] = words[i]);
  model_.find_all(lookups_.data(), searches, words, count);
}

// Fills steps_ with what each option would add to each hypothesis, and best_ with the best sum.
void Decoder::score_options(const WordId* words, const float* scores, size_t count) {
  look_up(words, count);
  const size_t live = history_.size() - first_live_;
  make_room(steps_, (live + 1) * width_);
  float* own_scores = &steps_[live * width_];
  store(own_scores + width_ - kLanes, Floats{} - kInfinity);  // the padding can never win
  std::copy_n(scores, count, own_scores);

  Floats best = Floats{} - kInfinity;
  for (size_t h = 0; h < live; ++h) {
    const Hypothesis& hypothesis = history_[first_live_ + h];
    for (size_t i = 0; i < width_; i += kLanes) {
      Floats step = load<Floats>(&probs_[i]);
      for (int level = 1; level <= hypothesis.length; ++level) {
        const size_t slot = h * order_ + level, at = rows_[slot] + i;
        step = load<Nodes>(&nodes_[at]) == kNone ? step + contexts_[slot - 1].backoff : load<Floats>(&probs_[at]);
      }
      step = step > kImpossible ? step : kImpossible;
      step = (step < -kImpossible ? step : -kImpossible) + load<Floats>(own_scores + i);
      store(&steps_[h * width_ + i], step);
      step += hypothesis.score;
      best = step > best ? step : best;
    }
  }
  best_ = std::max({best[0], best[1], best[2], best[3]});
}

// Of the paths that reach the same state, only the best can win.
void Decoder::merge_states(size_t first_option, size_t count, float floor, Trellis* trellis) {
  const size_t live = history_.size() - first_live_;
  make_room(survivors_, live * count);
  size_t surviving = 0;
  for (uint32_t i = 0; i < count; ++i) {
    for (uint32_t h = 0; h < live; ++h) {
      survivors_[surviving] = {h, i};
      surviving += history_[first_live_ + h].score + steps_[h * width_ + i] >= floor;
    }
  }
  candidates_.clear();
  size_t first_rival = 0;
  for (size_t s = 0; s < surviving; ++s) {
    const auto [h, i] = survivors_[s];
    if (s && survivors_[s - 1].second != i) first_rival = candidates_.size();
    const Hypothesis& from = history_[first_live_ + h];
    const float step = steps_[h * width_ + i];
    int length = std::min(from.length + 1, order_ - 1);
    while (length && (node(h, length - 1, i) == kNone || model_.dead_end(length - 1, node(h, length - 1, i)))) --length;
    const Hypothesis next{from.score + step - best_, step, static_cast<uint32_t>(first_live_ + h),
                          static_cast<uint32_t>(first_option + i), length, length ? node(h, length - 1, i) : 0};
    size_t place = candidates_.size();
    while (place > first_rival && (candidates_[place - 1].node != next.node || candidates_[place - 1].length != length)) {
      --place;
    }
    if (place == first_rival) {
      candidates_.push_back(next);
      place = candidates_.size();
    } else if (next.score > candidates_[place - 1].score) {
      candidates_[place - 1] = next;
    }
    if (trellis) {
      const auto to = static_cast<uint32_t>(history_.size() + place - 1);
      trellis->edges.push_back({next.previous, to, next.option, step});
    }
  }
}

void Decoder::keep_best(size_t beam, Trellis* trellis, size_t first_edge) {
  ranked_.clear();
  for (const Hypothesis& candidate : candidates_) ranked_.push_back(candidate.score);
  std::nth_element(ranked_.begin(), ranked_.begin() + beam - 1, ranked_.end(), std::greater<>());
  const float cut = ranked_[beam - 1];
  size_t ties = std::count(ranked_.begin(), ranked_.begin() + beam, cut), kept = 0;
  renumbered_.assign(candidates_.size(), kNone);
  for (size_t i = 0; i < candidates_.size(); ++i) {
    if (candidates_[i].score < cut || (candidates_[i].score == cut && !ties)) continue;
    ties -= candidates_[i].score == cut;
    renumbered_[i] = static_cast<uint32_t>(history_.size() + kept);
    candidates_[kept++] = candidates_[i];
  }
  candidates_.resize(kept);
  if (!trellis) return;
  auto& edges = trellis->edges;
  for (size_t i = first_edge; i < edges.size(); ++i) edges[i].to = renumbered_[edges[i].to - history_.size()];
  edges.erase(std::remove_if(edges.begin() + first_edge, edges.end(), [](auto& edge) { return edge.to == kNone; }),
              edges.end());
}

// Only survivors pay for reading their n-grams' children.
void Decoder::open_contexts(size_t first_option, WordId likely_next) {
  make_room(contexts_, candidates_.size() * order_);
  for (size_t c = 0; c < candidates_.size(); ++c) {
    const Hypothesis& candidate = candidates_[c];
    const bool same_word = c && candidates_[c - 1].option == candidate.option && candidates_[c - 1].length;
    for (int level = 0; level < candidate.length; ++level) {
      const uint32_t found = node(candidate.previous - first_live_, level, candidate.option - first_option);
      Context& context = contexts_[c * order_ + level];
      if (!level && same_word) context = contexts_[(c - 1) * order_];
      else context = found == kNone ? Context{} : model_.context(level, found, likely_next);
    }
  }
  first_live_ = history_.size();
  history_.insert(history_.end(), candidates_.begin(), candidates_.end());
}

void Decoder::finish(const SearchOptions& options, Trellis* trellis) {
  const float no_score = 0;
  if (options.end) score_options(&kEnd, &no_score, 1);
  const auto last = static_cast<uint32_t>(history_.size());
  auto winner = static_cast<uint32_t>(first_live_);
  float best = -kInfinity;
  for (uint32_t state = winner; state < last; ++state) {
    const float step = options.end ? steps_[(state - first_live_) * width_] : 0;
    if (history_[state].score + step > best) best = history_[state].score + step, winner = state;
    if (trellis) trellis->edges.push_back({state, last, kNone, step});
  }
  if (trellis) trellis->states = last + 1;
  path_.score += best;
  for (size_t position = path_.options.size(); position--; winner = history_[winner].previous) {
    path_.options[position] = history_[winner].option;
    path_.steps[position] = history_[winner].step;
  }
}

}  // namespace chuviet
