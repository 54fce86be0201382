// The two ways to store one level of the trie. Level 0 holds unigrams, each at its word's id. A
// node's children are contiguous in the next level, sorted by word. store/README.md has the bytes.
#pragma once

#include <algorithm>
#include <string_view>

#include "lm/vocabulary.h"
#include "util/error.h"

namespace chuviet {

constexpr int kMaxOrder = 32;
constexpr uint64_t kMaxLevelSize = 2'000'000'000;

struct Range {
  uint32_t begin = 0, end = 0;

  uint32_t size() const { return end - begin; }
};

// A backoff of +0.0 marks a dead end: an n-gram that no longer one extends and that changes no
// later score, so states may forget it. Any other n-gram with no backoff has -0.0.
inline bool is_dead_end(float backoff) { return load<uint32_t>(&backoff) == 0; }
inline float stored_backoff(float backoff, bool has_children) {
  return backoff != 0 ? backoff : has_children ? -0.0f : 0.0f;
}

struct Leaf {
  WordId word;
  float prob;  // log10, as are backoffs
};

struct Node {
  WordId word;
  float prob;
  float backoff;
  uint32_t first_child;
};

// Nodes, or Leaves at the top level, and then one more whose first_child closes the last range.
class FlatLevel {
 public:
  FlatLevel(std::string_view bytes, bool leaves) : data_(bytes.data()), shift_(leaves ? 3 : 4) {
    const size_t entries = bytes.size() >> shift_;
    if (!entries || entries > kMaxLevelSize + 1) throw InputError("a level has the wrong size");
    size_ = static_cast<uint32_t>(entries - 1);
  }

  uint32_t size() const { return size_; }
  const char* address(uint32_t node) const { return data_ + (size_t{node} << shift_); }
  WordId word(uint32_t node) const { return load<WordId>(address(node)); }
  float prob(uint32_t node) const { return load<float>(address(node) + 4); }
  float backoff(uint32_t node) const { return load<float>(address(node) + 8); }
  void expect_first_child(uint32_t) const {}
  uint32_t first_child(uint32_t node) const { return load<uint32_t>(address(node) + 12); }

 private:
  const char* data_;
  int shift_;
  uint32_t size_;
};

// Bit-packed records of word, probability code, backoff code and child offset. Offsets count from
// a base kept per block of nodes; a block whose offsets do not fit keeps them whole, in `wide`.
class CompactLevel {
 public:
  static constexpr uint32_t kBlock = 32, kWideFlag = 1u << 31;

  // It comes last: the writer streams the records before it knows the rest.
  struct Trailer {
    uint32_t size, word_bits, prob_bits, backoff_bits, offset_bits;
    uint32_t blocks, wide_blocks, probs, backoffs;

    uint32_t record_bits() const { return word_bits + prob_bits + backoff_bits + offset_bits; }
    // Whole blocks, with room for the closing node and for an 8-byte load at the very end.
    uint64_t record_bytes() const { return (uint64_t{size} / kBlock + 1) * kBlock / 8 * record_bits() + 8; }
  };

  CompactLevel(std::string_view bytes, bool leaves) : data_(bytes.data()) {
    if (bytes.size() < sizeof(Trailer)) throw InputError("a level has the wrong size");
    const auto t = load<Trailer>(data_ + bytes.size() - sizeof(Trailer));
    const uint64_t entries = uint64_t{t.blocks} + uint64_t{t.wide_blocks} * kBlock + t.probs + t.backoffs;
    if (std::max({t.word_bits, t.prob_bits, t.backoff_bits, t.offset_bits}) > 31 || t.size > kMaxLevelSize ||
        bytes.size() != t.record_bytes() + entries * 4 + sizeof t || !t.probs ||
        (!leaves && (t.blocks != t.size / kBlock + 1 || !t.backoffs))) {
      throw InputError("a level has the wrong size");
    }
    size_ = t.size;
    record_bits_ = t.record_bits();
    word_ = {0, t.word_bits};
    prob_ = {t.word_bits, t.prob_bits};
    backoff_ = {prob_.start + t.prob_bits, t.backoff_bits};
    offset_ = {backoff_.start + t.backoff_bits, t.offset_bits};
    bases_ = data_ + t.record_bytes();
    wide_ = bases_ + size_t{t.blocks} * 4;
    probs_ = wide_ + size_t{t.wide_blocks} * kBlock * 4;
    backoffs_ = probs_ + size_t{t.probs} * 4;
    wide_blocks_ = t.wide_blocks;
    last_prob_ = t.probs - 1;
    last_backoff_ = t.backoffs - 1;
  }

  uint32_t size() const { return size_; }
  const char* address(uint32_t node) const { return data_ + uint64_t{node} * record_bits_ / 8; }
  WordId word(uint32_t node) const { return field(node, word_); }
  float prob(uint32_t node) const { return entry<float>(probs_, std::min(field(node, prob_), last_prob_)); }
  float backoff(uint32_t node) const {
    return entry<float>(backoffs_, std::min(field(node, backoff_), last_backoff_));
  }
  // Starts fetching what first_child() needs beside the record.
  void expect_first_child(uint32_t node) const { prefetch(bases_ + size_t{node / kBlock} * 4); }
  uint32_t first_child(uint32_t node) const {
    const auto base = entry<uint32_t>(bases_, node / kBlock);
    if (!(base & kWideFlag)) return base + field(node, offset_);
    const size_t block = base & ~kWideFlag;
    return block < wide_blocks_ ? entry<uint32_t>(wide_, block * kBlock + node % kBlock) : 0;
  }

 private:
  struct Field {
    uint32_t start = 0, mask = 0;

    Field() = default;
    Field(uint32_t start, uint32_t bits) : start(start), mask((1u << bits) - 1) {}
  };

  template <class T>
  static T entry(const char* table, size_t index) {
    return load<T>(table + index * sizeof(T));
  }

  uint32_t field(uint32_t node, Field field) const {
    const uint64_t bit = uint64_t{node} * record_bits_ + field.start;
    return static_cast<uint32_t>(load<uint64_t>(data_ + bit / 8) >> bit % 8) & field.mask;
  }

  const char *data_, *bases_, *wide_, *probs_, *backoffs_;
  uint32_t size_, record_bits_, wide_blocks_, last_prob_, last_backoff_;
  Field word_, prob_, backoff_, offset_;
};

}  // namespace chuviet
