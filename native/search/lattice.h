// A graph of word choices over the offsets of some input. It knows no language.
#pragma once

#include <vector>

#include "lm/model.h"

namespace chuviet {

class Lattice {
 public:
  // An offset of the input, or a node just after one that is private to a chain of arcs.
  struct Node {
    Node(size_t offset, uint32_t serial = 0) : rank(uint64_t{offset} << 24 | serial) {}
    uint64_t rank;
  };

  // Arcs between the same two nodes, in rising order of word, so that one search looks them all up.
  struct Row {
    uint64_t from, to;  // ranks at first; close() numbers the nodes from 0
    Range arcs;
    bool bypassed;  // some later row starts before this one's end
  };

  void clear();

  // Adds an arc to the open row, and returns its number. The row's arcs from there on move up by one.
  size_t add(WordId word, float score) {
    if (words_.size() > open_row_ && word < words_.back()) return insert(word, score);
    words_.push_back(word);
    scores_.push_back(score);
    return words_.size() - 1;
  }

  // Rows may come in any order, and several may join the same nodes. `from` must be before `to`.
  void end_row(Node from, Node to) {
    const auto end = static_cast<uint32_t>(words_.size());
    if (end > open_row_) rows_.emplace_back() = {from.rank, to.rank, {open_row_, end}, false};
    open_row_ = end;
  }

  // Later than any earlier one, and before the next offset.
  Node private_node(size_t offset) { return {offset, ++private_nodes_}; }

  // Readies it for search. Rows that no path reaches are dropped. Throws if none reaches `end`.
  void close(size_t start, size_t end);

  const std::vector<Row>& rows() const { return rows_; }  // by the node that they reach
  const std::vector<WordId>& words() const { return words_; }
  const std::vector<float>& scores() const { return scores_; }  // log10, added to the model's

 private:
  size_t insert(WordId word, float score);

  std::vector<WordId> words_;
  std::vector<float> scores_;
  std::vector<Row> rows_;
  std::vector<uint64_t> ranks_;  // by node number
  uint32_t open_row_ = 0, private_nodes_ = 0;
};

}  // namespace chuviet
