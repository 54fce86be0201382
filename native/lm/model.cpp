#include "lm/model.h"

#include <atomic>

#include "lm/interpolation.h"

namespace chuviet {
namespace {

// The longest run of a rising list of words that are so close that one search finds them all, as a syllable's are.
struct Neighbours {
  static constexpr uint32_t kSpan = 32;

  Neighbours(const WordId* words, size_t begin, size_t count) : first(words[begin]), end(begin) {
    std::fill_n(places, kSpan, kNone);
    do {
      last = words[end];
      places[last - first] = static_cast<uint32_t>(end++);
    } while (end < count && words[end] > last && words[end] - first < kSpan);
  }

  WordId first, last;
  size_t end;              // in the list
  uint32_t places[kSpan];  // in the list, of the word `first + index`, or kNone
};

template <class Level>
class Trie final : public Model {
 public:
  Trie(std::shared_ptr<const Vocabulary> vocabulary, const std::vector<std::string_view>& levels,
       bool top_has_leaves, bool suffix_closed)
      : words_(vocabulary->size()), suffix_closed_(suffix_closed) {
    vocabulary_ = std::move(vocabulary);
    order_ = static_cast<int>(levels.size());
    if (order_ < 1 || order_ > kMaxOrder) throw InputError("its order is out of range");
    for (int level = 0; level < order_; ++level) {
      levels_.emplace_back(levels[level], top_has_leaves && level == order_ - 1);
    }
    if (size(0) != words_) throw InputError("its unigrams do not match its vocabulary");
  }

  uint32_t size(int level) const override { return levels_[level].size(); }
  WordId word(int level, uint32_t node) const override { return std::min(levels_[level].word(node), words_ - 1); }
  float prob(int level, uint32_t node) const override { return levels_[level].prob(node); }

  Context context(int level, uint32_t node, WordId likely_next) const override {
    if (level + 1 >= order_) return {};
    const Range range = children(level, node);
    if (likely_next != kNone && range.size()) {
      const Level& longer = levels_[level + 1];
      const uint32_t guess = start_search(range, likely_next).guess;
      prefetch(longer.address(guess));
      // One word has so many followers that the search will need more steps, which mostly land nearby.
      for (uint32_t away = Search::kRun; !level && away <= 2 * Search::kRun; away += Search::kRun) {
        prefetch(longer.address(guess - std::min(guess, away)));
        prefetch(longer.address(std::min(guess + away, range.end)));
      }
    }
    return {range, levels_[level].backoff(node)};
  }

  bool dead_end(int level, uint32_t node) const override {
    return level + 1 == order_ || is_dead_end(levels_[level].backoff(node));
  }

  Match find(int level, Range range, WordId word) const override {
    uint32_t node = word;
    if (level) {
      node = approach(levels_[level], range, word, 0);
      while (node < range.end && levels_[level].word(node) < word) ++node;
      if (node == range.end || levels_[level].word(node) != word) return {kNone, 0, true};
    }
    return {node, levels_[level].prob(node), dead_end(level, node)};
  }

  void find_all(const Lookup* lookups, size_t size, const WordId* words, size_t count) const override {
    for (size_t next = 0; next < count;) {
      const Neighbours sought(words, next, count);
      for (size_t done = 0; done < size; done += kWindow) find_window(lookups + done, std::min(kWindow, size - done), sought);
      next = sought.end;
    }
  }

  void score(const WordId* words, size_t count, Scored* scores) const override {
    for (size_t done = 0; done < count;) {
      const size_t overlap = std::min<size_t>(done, order_ - 1), start = done - overlap;
      const size_t size = std::min(kTextWindow, count - start);
      score_window(words + start, size, overlap, scores + start);
      done = start + size;
    }
  }

  // The searches of all levels advance in turn, so their cache misses overlap.
  Scored step(const State& before, WordId word, State& after) const override {
    const int known = std::min(before.length, order_ - 1);
    Search searches[kMaxOrder];
    uint32_t nodes[kMaxOrder];
    float backoffs[kMaxOrder];
    size_t open = 0;
    nodes[0] = word;
    prefetch(levels_[0].address(word));
    for (int level = 1; level <= known; ++level) {
      const uint32_t context = before.nodes[level - 1];
      nodes[level] = kNone;
      backoffs[level] = 0;
      if (context >= size(level - 1)) continue;
      const Range range = children(level - 1, context);
      backoffs[level] = levels_[level - 1].backoff(context);
      searches[open] = {range.begin, range.end, 0, words_, word, 0, uint32_t(level)};
      open += range.size() != 0;
    }
    while (open) {
      for (size_t s = 0; s < open; ++s) searches[s].fetch_run(levels_[searches[s].position]);
      size_t still_open = 0;
      for (size_t s = 0; s < open; ++s) {
        const uint32_t level = searches[s].position;
        still_open += searches[s].read_run(levels_[level], nodes[level], searches[still_open]);
      }
      open = still_open;
    }

    Scored scored{0, 0};
    after.length = 0;
    for (int level = 0; level <= known; ++level) {
      const uint32_t node = nodes[level];
      if (level + 1 < order_) after.nodes[level] = node;
      if (node == kNone) {
        scored.prob += backoffs[level];
        continue;
      }
      scored = {prob(level, node), level + 1};
      if (!dead_end(level, node)) after.length = level + 1;
      prefetch(levels_[level].address(node + 1));  // which the next step will ask where its children end
    }
    return scored;
  }

  std::vector<float> distribution(const State& state) const override {
    std::vector<float> probs = unigrams();
    for (int level = 0; level < std::min(state.length, order_ - 1); ++level) {
      if (state.nodes[level] >= size(level)) continue;
      const auto [followers, backoff] = context(level, state.nodes[level], kNone);
      for (float& value : probs) value += backoff;
      for (uint32_t node = followers.begin; node < followers.end; ++node) {
        probs[word(level + 1, node)] = prob(level + 1, node);
      }
    }
    return probs;
  }

 private:
  static constexpr size_t kWindow = 256, kTextWindow = 1000;
  static constexpr uint32_t kStride = 6;  // nodes that are quicker to step over than to search

  // The first caller keeps them for the rest. Nobody waits for it, as a fork could have left it behind.
  std::vector<float> unigrams() const {
    if (unigrams_ready_) return unigrams_;
    std::vector<float> probs(words_);
    for (WordId id = 0; id < words_; ++id) probs[id] = prob(0, id);
    if (!unigrams_claimed_.exchange(true)) {
      unigrams_ = probs;
      unigrams_ready_ = true;
    }
    return probs;
  }

  // Clamped, so that no file can send a search out of bounds.
  Range children(int level, uint32_t node) const {
    const uint32_t end = std::min(levels_[level].first_child(node + 1), levels_[level + 1].size());
    return {std::min(levels_[level].first_child(node), end), end};
  }

  Search start_search(Range range, WordId word, WordId low = 0) const {
    Search search{range.begin, range.end, low, words_, word, 0, 0};
    search.aim();
    return search;
  }

  // A place at most a few nodes before the first one whose word is not below `word`.
  uint32_t approach(const Level& nodes, Range range, WordId word, WordId low) const {
    if (range.size() <= kStride) return range.begin;
    for (Search search = start_search(range, word, low);; search.aim()) {
      const WordId seen = nodes.word(search.guess);
      search.narrow(seen);
      if (search.end - search.begin <= kStride || word - seen <= kStride) return search.begin;
    }
  }

  // The searches advance in turn, so their cache misses overlap. Each stops near the first word; the
  // others follow it closely.
  void find_window(const Lookup* lookups, size_t size, const Neighbours& sought) const {
    Search searches[kWindow];
    uint32_t starts[kWindow];
    size_t open = 0;
    for (uint32_t i = 0; i < size; ++i) {
      const Range range = lookups[i].range;
      starts[i] = range.begin;
      searches[open] = {range.begin, range.end, 0, words_, sought.first, 0, i};
      open += (range.size() > kStride) & (sought.first > kStride);
    }
    while (open) {
      size_t still_open = 0;
      for (size_t s = 0; s < open; ++s) {
        Search search = searches[s];
        search.aim();
        const WordId seen = levels_[lookups[search.position].level].word(search.guess);
        search.narrow(seen);
        // Words differ by at least one, so the place is no further back than the word that was seen is ahead.
        const uint32_t start = search.end - std::min(search.end - search.begin, seen - search.word);
        starts[search.position] = start;
        searches[still_open] = search;
        still_open += (search.end - start > kStride) & (search.word - seen > kStride);
      }
      open = still_open;
    }
    for (size_t i = 0; i < size; ++i) collect(lookups[i], starts[i], sought);
  }

  void collect(const Lookup lookup, uint32_t node, const Neighbours& sought) const {
    const Level nodes = levels_[lookup.level];
    if (lookup.level + 1 < order_) nodes.expect_first_child(node);
    const WordId first = sought.first, last = sought.last;
    for (; node < lookup.range.end; ++node) {
      const WordId seen = nodes.word(node);
      if (seen > last) break;
      if (seen < first) continue;
      const uint32_t place = sought.places[seen - first];
      if (place != kNone) lookup.probs[place] = nodes.prob(node), lookup.nodes[place] = node;
    }
  }

  // One level at a time for all positions, so the cache misses of many searches overlap.
  void score_window(const WordId* words, size_t count, size_t skipped, Scored* out) const {
    // The n-grams of this level: where each ends, and its node.
    uint32_t ends[kTextWindow + 1], nodes[kTextWindow];
    Scored scores[kTextWindow];
    Searches<kTextWindow> searches;
    size_t matched = 0;
    for (size_t i = 0; i < count; ++i) {
      scores[i] = {levels_[0].prob(words[i] == kNone ? kUnknown : words[i]), 1};
      ends[matched] = static_cast<uint32_t>(i);
      nodes[matched] = words[i];
      matched += words[i] != kNone;
    }
    for (int level = 1; level < order_ && matched; ++level) {
      const Level shorter = levels_[level - 1], longer = levels_[level];
      const bool suffix_closed = suffix_closed_;
      ends[matched] = 0;
      matched -= ends[matched - 1] + 1 == count;  // the last word is nobody's context
      uint32_t children_ends[kTextWindow], open = 0;
      for (size_t m = 0; m < matched; ++m) children_ends[m] = shorter.first_child(nodes[m] + 1);
      for (size_t m = 0; m < matched; ++m) {
        const uint32_t next = ends[m] + 1, context = nodes[m];
        scores[next].prob += shorter.backoff(context);
        const uint32_t end = std::min(children_ends[m], longer.size()), begin = shorter.first_child(context);
        const bool possible = suffix_closed ? ends[m + 1] == next : words[next] != kNone;
        searches.set(open, begin, end, words[next]);
        ends[open] = next;
        open += possible & (begin < end);
      }
      searches.run(longer, open, words_, nodes);

      matched = 0;
      for (size_t s = 0; s < open; ++s) {
        const uint32_t node = nodes[s];
        ends[matched] = ends[s];
        nodes[matched] = node;
        matched += node != kNone;
      }
      for (size_t m = 0; m < matched; ++m) scores[ends[m]] = {longer.prob(nodes[m]), level + 1};
    }
    std::copy(scores + skipped, scores + count, out + skipped);
  }

  std::vector<Level> levels_;
  uint32_t words_;
  bool suffix_closed_;
  mutable std::atomic<bool> unigrams_claimed_{false}, unigrams_ready_{false};
  mutable std::vector<float> unigrams_;
};

}  // namespace

std::unique_ptr<Model> Model::view(std::shared_ptr<const Vocabulary> vocabulary,
                                   const std::vector<std::string_view>& levels, Layout layout,
                                   bool suffix_closed) {
  if (layout == Layout::compact) {
    return std::make_unique<Trie<CompactLevel>>(std::move(vocabulary), levels, true, suffix_closed);
  }
  return std::make_unique<Trie<FlatLevel>>(std::move(vocabulary), levels, layout == Layout::flat, suffix_closed);
}

}  // namespace chuviet
