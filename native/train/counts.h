// The counts of every n-gram, as a trie cut into shards by first word and kept in streams.
#pragma once

#include <array>

#include "lm/levels.h"
#include "train/corpus.h"

namespace chuviet {

// How a memory cap is shared out.
struct Resources {
  Resources(size_t memory, int wanted_threads);

  int threads;
  size_t chunk_bytes, spool_bytes;
  size_t sort_bytes;  // for each thread
  size_t max_shards;
};

struct CountedNgram {
  WordId word;
  bool kept;  // not pruned
  uint64_t count;
  uint32_t children = 0;
  uint32_t left_words = 0;  // distinct words seen before it

  // Kneser-Ney's count: the raw one where there can be no word before.
  uint64_t adjusted(bool raw) const { return raw ? count : std::max<uint64_t>(left_words, count > 0); }

  void write(StreamWriter& out, int id_bytes, bool top) const {
    out.put_bytes(word, id_bytes);
    out.put_number(count * 2 + kept);
    if (top) return;
    out.put_number(children);
    out.put_number(left_words);
  }

  static CountedNgram read(StreamReader& in, int id_bytes, bool top) {
    const auto word = static_cast<WordId>(in.get_bytes(id_bytes));
    const uint64_t count = in.get_number();
    CountedNgram ngram{word, (count & 1) != 0, count / 2};
    if (top) return ngram;
    ngram.children = static_cast<uint32_t>(in.get_number());
    ngram.left_words = static_cast<uint32_t>(in.get_number());
    return ngram;
  }
};

// How many n-grams of one order have an adjusted count of 1, 2, 3 and 4; index 0 takes the rest.
using CountsOfCounts = std::array<uint64_t, 5>;

struct ShardLevel {
  Stream ngrams;      // in trie order
  Stream left_words;  // those of each n-gram in turn
  uint64_t size = 0, kept = 0;
  CountsOfCounts counts_of_counts{};
};

// The n-grams that start with one of a range of words. <s> and very common words are alone in theirs.
struct Shard {
  Range words;
  std::vector<ShardLevel> levels;
};

class Counts {
 public:
  Counts(int order, int spill_file, size_t memory, int threads);

  // Parts may be filled at the same time, each by one thread.
  CorpusPart& part(size_t index) { return parts_.at(index); }
  size_t part_count() const { return parts_.size(); }

  // An n-gram of level l is pruned if its count is at most thresholds[l].
  void count(VocabularyOptions options, const std::vector<uint64_t>& thresholds);

  uint64_t level_size(int level, bool kept_only) const;
  CountsOfCounts counts_of_counts(int level) const;

  // Writes each level, unpruned, as {word, first child, 64-bit count} and a closing entry.
  void write(int file, const std::vector<uint64_t>& offsets);

  const int order;
  const Resources resources;
  Spool spool;
  CorpusVocabulary vocabulary;
  int id_bytes = 4;
  std::vector<Shard> shards;
  std::vector<uint32_t> shard_of;  // by word

 private:
  void plan_shards();

  std::deque<CorpusPart> parts_;
};

}  // namespace chuviet
