#include "search/lattice.h"

#include <algorithm>
#include <stdexcept>

namespace chuviet {

void Lattice::clear() {
  words_.clear();
  scores_.clear();
  rows_.clear();
  open_row_ = private_nodes_ = 0;
}

size_t Lattice::insert(WordId word, float score) {
  const size_t at = std::upper_bound(words_.begin() + open_row_, words_.end(), word) - words_.begin();
  words_.insert(words_.begin() + at, word);
  scores_.insert(scores_.begin() + at, score);
  return at;
}

void Lattice::close(size_t start, size_t end) {
  const auto earlier = [](const Row& left, const Row& right) { return left.to < right.to; };
  if (!std::is_sorted(rows_.begin(), rows_.end(), earlier)) std::stable_sort(rows_.begin(), rows_.end(), earlier);

  ranks_.assign(1, Node(start).rank);
  auto kept = rows_.begin();
  for (const Row& row : rows_) {
    if (row.from >= row.to) throw std::invalid_argument("an arc must lead forwards");
    auto from = ranks_.end() - 1;
    if (*from != row.from) from = std::lower_bound(ranks_.begin(), from, row.from);
    if (*from != row.from) continue;
    const size_t number = from - ranks_.begin();
    if (row.to != ranks_.back()) ranks_.push_back(row.to);
    *kept++ = {number, ranks_.size() - 1, row.arcs, false};
  }
  rows_.erase(kept, rows_.end());
  if (ranks_.back() != Node(end).rank) throw std::invalid_argument("no path leads to the end of the lattice");

  uint64_t earliest = ranks_.size();
  for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
    row->bypassed = earliest < row->to;
    earliest = std::min(earliest, row->from);
  }
}

}  // namespace chuviet
