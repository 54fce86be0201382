#include "search/decoder.h"

namespace chuviet {
namespace {

// Stands for probability 0, so that paths through an unsmoothed model can still be compared.
constexpr float kImpossible = -100, kInfinity = std::numeric_limits<float>::infinity();

// Rows of arcs are padded to whole vectors, which every supported processor has.
constexpr size_t kLanes = 4;
using Floats = float __attribute__((vector_size(4 * kLanes)));
using Ngrams = uint32_t __attribute__((vector_size(4 * kLanes)));

template <class T>
void make_room(std::vector<T>& buffer, size_t size) {
  if (buffer.size() < size) buffer.resize(size);
}

}  // namespace

Decoder::Decoder(const Model& model) : model_(model), order_(model.order()) {}

const Path& Decoder::decode(const Lattice& lattice, const SearchOptions& options, Trellis* trellis) {
  history_.assign(1, {0, 0, kNone, kNone, options.begin && order_ > 1, kBegin});
  by_node_.assign(1, {0, 1, 0, 0});
  make_room(contexts_, order_);
  contexts_[0] = model_.context(0, kBegin);
  if (trellis) trellis->edges.clear();

  const std::vector<Lattice::Row>& rows = lattice.rows();
  for (size_t row = 0; row < rows.size();) {
    const uint64_t node = rows[row].to;
    if (row + 1 == rows.size() || rows[row + 1].to != node) {
      const size_t first_context = rows[row].bypassed ? contexts_end(by_node_.back()) : 0;
      by_node_.push_back(follow(lattice, row++, first_context, options, trellis));
      continue;
    }
    const size_t first_edge = trellis ? trellis->edges.size() : 0;
    for (by_row_.clear(); row < rows.size() && rows[row].to == node; ++row) {
      const size_t first_context = contexts_end(by_row_.empty() ? by_node_.back() : by_row_.back());
      by_row_.push_back(follow(lattice, row, first_context, options, trellis));
    }
    by_node_.push_back(join_rows(options, trellis, first_edge));
  }
  finish(options, trellis);
  if (trellis) trellis->arcs = lattice.words().size();
  return path_;
}

// Extends the hypotheses at the row's start by each of its arcs, and keeps the best.
Decoder::Arrivals Decoder::follow(const Lattice& lattice, size_t row, size_t first_context,
                                  const SearchOptions& options, Trellis* trellis) {
  const std::vector<Lattice::Row>& rows = lattice.rows();
  const Range arcs = rows[row].arcs;
  const size_t first = history_.size(), first_edge = trellis ? trellis->edges.size() : 0;
  live_ = by_node_[rows[row].from];
  score_arcs(&lattice.words()[arcs.begin], &lattice.scores()[arcs.begin], arcs.size());
  merge_states(arcs.begin, arcs.size(), best_ - options.threshold, trellis);
  if (candidates_.size() > options.beam) keep_best(options.beam, trellis, first_edge);
  open_contexts(arcs.begin, first_context, row + 1 < rows.size() ? lattice.words()[rows[row + 1].arcs.begin] : kEnd);
  history_.insert(history_.end(), candidates_.begin(), candidates_.end());
  return {first, candidates_.size(), first_context, live_.best + best_};
}

// Prunes the survivors of a node's rows against each other. Those that share a state merge at the next arc.
Decoder::Arrivals Decoder::join_rows(const SearchOptions& options, Trellis* trellis, size_t first_edge) {
  Arrivals joined = by_row_.front();
  for (const Arrivals& row : by_row_) joined.best = std::max(joined.best, row.best);
  candidates_.clear();
  size_t close_enough = 0;
  for (const Arrivals& row : by_row_) {
    for (size_t h = row.first; h < row.first + row.size; ++h) {
      candidates_.push_back(history_[h]);
      candidates_.back().score += static_cast<float>(row.best - joined.best);
      close_enough += candidates_.back().score >= -options.threshold;
    }
  }
  history_.resize(joined.first);
  keep_best(std::clamp<size_t>(close_enough, 1, options.beam), trellis, first_edge);
  Context* contexts = &contexts_[joined.first_context];
  for (size_t c = 0; c < renumbered_.size(); ++c) {
    if (renumbered_[c] == kNone || renumbered_[c] == joined.first + c) continue;
    std::copy_n(contexts + c * order_, order_, contexts + (renumbered_[c] - joined.first) * order_);
  }
  history_.insert(history_.end(), candidates_.begin(), candidates_.end());
  joined.size = candidates_.size();
  return joined;
}

// Finds the words among the children of every live context, into the rows of probs_ and ngrams_.
void Decoder::look_up(const WordId* words, size_t count) {
  const size_t live = live_.size;
  const Context* contexts = &contexts_[live_.first_context];
  width_ = (count + kLanes - 1) / kLanes * kLanes;
  make_room(probs_, (live * order_ + 2) * width_);
  make_room(ngrams_, (live * order_ + 2) * width_);
  make_room(rows_, live * order_);
  make_room(lookups_, live * order_);
  const size_t no_matches = width_;
  size_t used = 2 * width_, searches = 0;
  for (size_t h = 0; h < live; ++h) {
    const int length = history_[live_.first + h].length, shared = h ? history_[live_.first + h - 1].length : 0;
    rows_[h * order_] = 0;
    for (int level = 1; level <= length; ++level) {
      const size_t slot = h * order_ + level;
      const Range children = contexts[slot - 1].children;
      // Neighbours usually end in the same words, and then share the search.
      const Range above = level <= shared ? contexts[slot - 1 - order_].children : Range{};
      if (!children.size()) {
        rows_[slot] = no_matches;
      } else if (above.begin == children.begin && above.size()) {
        rows_[slot] = rows_[slot - order_];
      } else {
        lookups_[searches++] = {level, children, &probs_[used], &ngrams_[used]};
        rows_[slot] = used;
        used += width_;
      }
    }
  }
  std::fill_n(ngrams_.begin(), used, kNone);
  for (size_t i = 0; i < count; ++i) probs_[i] = model_.prob(0, ngrams_[i] = words[i]);
  model_.find_all(lookups_.data(), searches, words, count);
}

// Fills steps_ with what each arc would add to each hypothesis, and best_by_arc_ and best_ with the best sums.
void Decoder::score_arcs(const WordId* words, const float* scores, size_t count) {
  look_up(words, count);
  const size_t live = live_.size;
  const Context* contexts = &contexts_[live_.first_context];
  make_room(steps_, (live + 1) * width_);
  float* own_scores = &steps_[live * width_];
  store(own_scores + width_ - kLanes, Floats{} - kInfinity);  // the padding can never win
  std::copy_n(scores, count, own_scores);
  make_room(best_by_arc_, width_);

  // In locals, since a store of bytes could change any member.
  const size_t width = width_, order = order_;
  const Hypothesis* hypotheses = &history_[live_.first];
  const float* probs = probs_.data();
  const uint32_t* ngrams = ngrams_.data();
  const size_t* rows = rows_.data();
  float* steps = steps_.data();
  Floats best = Floats{} - kInfinity;
  for (size_t i = 0; i < width; i += kLanes) {
    Floats best_by_arc = Floats{} - kInfinity;
    for (size_t h = 0; h < live; ++h) {
      Floats step = load<Floats>(probs + i);
      for (int level = 1; level <= hypotheses[h].length; ++level) {
        const size_t slot = h * order + level, at = rows[slot] + i;
        step = load<Ngrams>(ngrams + at) == kNone ? step + contexts[slot - 1].backoff : load<Floats>(probs + at);
      }
      step = step > kImpossible ? step : kImpossible;
      step = (step < -kImpossible ? step : -kImpossible) + load<Floats>(own_scores + i);
      store(steps + h * width + i, step);
      step += hypotheses[h].score;
      best_by_arc = step > best_by_arc ? step : best_by_arc;
    }
    store(&best_by_arc_[i], best_by_arc);
    best = best_by_arc > best ? best_by_arc : best;
  }
  best_ = std::max({best[0], best[1], best[2], best[3]});
}

// Of the paths that reach the same state, only the best can win.
void Decoder::merge_states(size_t first_arc, size_t count, float floor, Trellis* trellis) {
  const size_t live = live_.size, width = width_;
  const Hypothesis* hypotheses = &history_[live_.first];
  make_room(hopeful_, count);
  size_t hopeful = 0;
  for (uint32_t i = 0; i < count; ++i) {
    hopeful_[hopeful] = i;
    hopeful += best_by_arc_[i] >= floor;
  }
  make_room(survivors_, live * hopeful);
  size_t surviving = 0;
  for (size_t at = 0; at < hopeful; ++at) {
    const uint32_t i = hopeful_[at];
    for (uint32_t h = 0; h < live; ++h) {
      survivors_[surviving] = {h, i};
      surviving += hypotheses[h].score + steps_[h * width + i] >= floor;
    }
  }
  candidates_.clear();
  size_t first_rival = 0;
  for (size_t s = 0; s < surviving; ++s) {
    const auto [h, i] = survivors_[s];
    if (s && survivors_[s - 1].second != i) first_rival = candidates_.size();
    const float step = steps_[h * width + i], score = hypotheses[h].score + step - best_;
    int length = std::min(hypotheses[h].length + 1, order_ - 1);
    while (length && (ngram(h, length - 1, i) == kNone || model_.dead_end(length - 1, ngram(h, length - 1, i)))) --length;
    const uint32_t state = length ? ngram(h, length - 1, i) : 0;
    const auto previous = static_cast<uint32_t>(live_.first + h), arc = static_cast<uint32_t>(first_arc + i);
    size_t place = candidates_.size();
    while (place > first_rival && (candidates_[place - 1].ngram != state || candidates_[place - 1].length != length)) --place;
    const bool is_new = place == first_rival;
    if (is_new) {
      candidates_.emplace_back();
      place = candidates_.size();
    }
    if (is_new || score > candidates_[place - 1].score) candidates_[place - 1] = {score, step, previous, arc, length, state};
    if (trellis) trellis->edges.push_back({previous, static_cast<uint32_t>(history_.size() + place - 1), arc, step});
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
void Decoder::open_contexts(size_t first_arc, size_t first_context, WordId likely_next) {
  make_room(contexts_, first_context + candidates_.size() * order_);
  Context* contexts = &contexts_[first_context];
  for (size_t c = 0; c < candidates_.size(); ++c) {
    const Hypothesis& candidate = candidates_[c];
    const bool same_word = c && candidates_[c - 1].arc == candidate.arc && candidates_[c - 1].length;
    for (int level = 0; level < candidate.length; ++level) {
      const uint32_t found = ngram(candidate.previous - live_.first, level, candidate.arc - first_arc);
      Context& context = contexts[c * order_ + level];
      if (!level && same_word) context = contexts[(c - 1) * order_];
      else context = found == kNone ? Context{} : model_.context(level, found, likely_next);
    }
  }
}

void Decoder::finish(const SearchOptions& options, Trellis* trellis) {
  const float no_score = 0;
  live_ = by_node_.back();
  if (options.end) score_arcs(&kEnd, &no_score, 1);
  const auto last = static_cast<uint32_t>(history_.size());
  auto winner = static_cast<uint32_t>(live_.first);
  float best = -kInfinity;
  for (uint32_t state = winner; state < last; ++state) {
    const float step = options.end ? steps_[(state - live_.first) * width_] : 0;
    if (history_[state].score + step > best) best = history_[state].score + step, winner = state;
    if (trellis) trellis->edges.push_back({state, last, kNone, step});
  }
  if (trellis) trellis->states = last + 1;
  path_.score = live_.best + best;
  path_.arcs.clear();
  path_.steps.clear();
  for (; winner; winner = history_[winner].previous) {
    path_.arcs.push_back(history_[winner].arc);
    path_.steps.push_back(history_[winner].step);
  }
  std::reverse(path_.arcs.begin(), path_.arcs.end());
  std::reverse(path_.steps.begin(), path_.steps.end());
}

}  // namespace chuviet
