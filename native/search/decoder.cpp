#include "search/decoder.h"

namespace chuviet {
namespace {

// Stands for probability 0, so that paths through an unsmoothed model can still be compared.
constexpr float kImpossible = -100;

template <class T>
void make_room(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

Decoder::Decoder(const Model& model) : model_(model), order_(model.order()) {}

const Path& Decoder::decode(const Lattice& lattice, const SearchOptions& options, Trellis* trellis) {
  history_.assign(1, {0, kNone, kNone, options.begin && order_ > 1, kBegin});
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
  finish(options, trellis);
  if (trellis) trellis->options = lattice.words.size();
  return path_;
}

// Fills steps_ with what each option would add to each hypothesis, and best_ with the best sum.
void Decoder::score_options(const WordId* words, const float* scores, size_t count) {
  const size_t live = history_.size() - first_live_;
  make_room(matches_, (live * order_ + 2) * count);
  make_room(rows_, live * order_);
  make_room(steps_, live * count);
  model_.find(0, {}, words, count, matches_.data());
  const size_t no_matches = count;
  std::fill_n(&matches_[no_matches], count, Match{kNone, 0, true});

  size_t used = 2 * count;
  float best = -std::numeric_limits<float>::infinity();
  for (size_t h = 0; h < live; ++h) {
    const Hypothesis& hypothesis = history_[first_live_ + h];
    float* steps = &steps_[h * count];
    for (size_t i = 0; i < count; ++i) steps[i] = matches_[i].prob;
    rows_[h * order_] = 0;
    for (int level = 1; level <= hypothesis.length; ++level) {
      const size_t slot = h * order_ + level;
      const Context& context = contexts_[slot - 1];
      // Neighbours usually end in the same words, and then share the search.
      const Range* above = h && level <= (&hypothesis - 1)->length ? &contexts_[slot - 1 - order_].children : nullptr;
      if (!context.children.size()) {
        rows_[slot] = no_matches;
      } else if (above && above->begin == context.children.begin && above->size()) {
        rows_[slot] = rows_[slot - order_];
      } else {
        model_.find(level, context.children, words, count, &matches_[used]);
        rows_[slot] = used;
        used += count;
      }
      const Match* matches = &matches_[rows_[slot]];
      for (size_t i = 0; i < count; ++i) {
        const float either[] = {matches[i].prob, steps[i] + context.backoff};
        steps[i] = either[matches[i].node == kNone];
      }
    }
    for (size_t i = 0; i < count; ++i) {
      steps[i] = std::min(-kImpossible, std::max(kImpossible, steps[i])) + scores[i];
      best = std::max(best, hypothesis.score + steps[i]);
    }
  }
  best_ = best;
}

// Of the paths that reach the same state, only the best can win.
void Decoder::merge_states(size_t first_option, size_t count, float floor, Trellis* trellis) {
  const size_t live = history_.size() - first_live_;
  candidates_.clear();
  for (size_t i = 0; i < count; ++i) {
    const size_t first_rival = candidates_.size();
    for (size_t h = 0; h < live; ++h) {
      const Hypothesis& from = history_[first_live_ + h];
      const float score = from.score + steps_[h * count + i];
      if (score < floor) continue;
      int length = from.length + 1;
      while (length && row(h, length - 1)[i].dead_end) --length;
      const Hypothesis next{score - best_, static_cast<uint32_t>(first_live_ + h),
                            static_cast<uint32_t>(first_option + i), length, length ? row(h, length - 1)[i].node : 0};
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
        trellis->edges.push_back({next.previous, to, next.option, steps_[h * count + i]});
      }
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
      const uint32_t node = row(candidate.previous - first_live_, level)[candidate.option - first_option].node;
      Context& context = contexts_[c * order_ + level];
      if (!level && same_word) context = contexts_[(c - 1) * order_];
      else context = node == kNone ? Context{} : model_.context(level, node, likely_next);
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
  float best = -std::numeric_limits<float>::infinity();
  for (uint32_t state = winner; state < last; ++state) {
    const float step = options.end ? steps_[state - first_live_] : 0;
    if (history_[state].score + step > best) best = history_[state].score + step, winner = state;
    if (trellis) trellis->edges.push_back({state, last, kNone, step});
  }
  if (trellis) trellis->states = last + 1;
  path_.score += best;
  for (size_t position = path_.options.size(); position--; winner = history_[winner].previous) {
    path_.options[position] = history_[winner].option;
  }
}

}  // namespace chuviet
