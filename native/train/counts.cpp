// Each position of the corpus gives one record: the words that start there, then the word before.
// Sorted, the records are a depth-first walk of the trie, so one scan counts every order at once.
#include "train/counts.h"

#include <numeric>
#include <queue>
#include <utility>

#include "util/file.h"
#include "util/parallel.h"
#include "util/records.h"

namespace chuviet {
namespace {

constexpr uint64_t kShardRecords = 1 << 17;  // sorted within the processor's cache
constexpr size_t kMaxParts = 4;              // each has a vocabulary of its own

// What a record made from ready-made counts says about its n-gram. Text gives only kListed, 1.
enum Evidence { kListed, kContextTotal, kAsSuffix, kAsShorterSuffix };

// Fields hold id + 1, and 0 for no word. Weighted records end with a cell of count and Evidence.
struct RecordFormat {
  RecordFormat(int order, uint32_t words, bool weighted)
      : packing(order + 1, words), order(order), weighted(weighted), width(packing.cells() + weighted) {}

  Packing packing;
  int order;
  bool weighted;
  int width;
};

class RecordMaker {
 public:
  RecordMaker(Counts& counts, const RecordFormat& format, std::vector<Stream>& by_shard)
      : counts_(counts), format_(format) {
    for (Stream& stream : by_shard) writers_.emplace_back(counts.spool, stream);
  }

  void read(Stream& stream, const std::vector<WordId>& final_ids) {
    StreamReader in(counts_.spool, stream);
    while (!in.done()) format_.weighted ? read_ngram(in, final_ids) : read_sentence(in, final_ids);
  }

  void close() {
    for (StreamWriter& writer : writers_) writer.close();
  }

 private:
  void read_sentence(StreamReader& in, const std::vector<WordId>& final_ids) {
    words_.assign(1, kBegin);
    while (words_.back() != kEnd) words_.push_back(final_ids[in.get_number()]);
    for (size_t start = 0; start < words_.size(); ++start) add(start, 0);
  }

  void read_ngram(StreamReader& in, const std::vector<WordId>& final_ids) {
    const uint64_t header = in.get_number(), count = in.get_number();
    const auto kind = static_cast<CountKind>(header % 4);
    const bool total = kind == CountKind::context_total;
    words_.resize(header / 4);
    for (WordId& word : words_) word = final_ids[in.get_number()];
    if (words_.size() > size_t(format_.order)) return;
    add(0, count << 2 | (total ? kContextTotal : kListed));
    for (size_t start = 1; start < records_of(kind, words_.size()); ++start) {
      add(start, count << 2 | (start == 1 && !total ? kAsSuffix : kAsShorterSuffix));
    }
  }

  void add(size_t start, uint64_t weight) {
    char* place = writers_[counts_.shard_of[words_[start]]].append(format_.width * 8);
    auto* record = reinterpret_cast<uint64_t*>(place);
    prefetch(place + 128);
    uint64_t cells[kMaxOrder];
    cells[0] = cells[1] = 0;
    for (int cell = 2; cell < format_.width; ++cell) cells[cell] = 0;
    const int length = static_cast<int>(std::min<size_t>(format_.order, words_.size() - start));
    for (int field = 0; field < length; ++field) format_.packing.put(cells, field, words_[start + field] + 1);
    if (start) format_.packing.put(cells, format_.order, words_[start - 1] + 1);
    cells[format_.width - 1] |= weight;
    record[0] = cells[0];
    if (format_.width > 1) record[1] = cells[1];
    for (int cell = 2; cell < format_.width; ++cell) record[cell] = cells[cell];
  }

  Counts& counts_;
  const RecordFormat& format_;
  std::vector<StreamWriter> writers_;
  std::vector<WordId> words_;
};

// Turns a shard's sorted records into its levels.
class Scanner {
 public:
  Scanner(Counts& counts, const RecordFormat& format, const std::vector<uint64_t>& thresholds)
      : counts_(counts), format_(format), path_(format.order), last_seen_(counts.vocabulary.size + 1) {
    for (int level = 0; level < format.order; ++level) path_[level].threshold = thresholds[level];
  }

  void begin(Shard& shard) {
    shard_ = &shard;
    next_unigram_ = shard.words.begin;
    for (int level = 0; level < format_.order; ++level) {
      path_[level].ngrams = {counts_.spool, shard.levels[level].ngrams};
      path_[level].left_words = {counts_.spool, shard.levels[level].left_words};
    }
  }

  // `previous` is the record given before, or null.
  void add(const uint64_t* record, const uint64_t* previous) {
    const Packing& packing = format_.packing;
    const int order = format_.order;
    ++serial_;
    close_to(previous ? packing.shared(record, previous) : 0);
    for (uint32_t field; depth_ < order && (field = packing.get(record, depth_));) {
      if (!depth_) add_unseen_unigrams(field - 1);
      open(field - 1);
    }
    const uint64_t weight = format_.weighted ? record[format_.width - 1] : 1 << 2 | kListed;
    path_[depth_ - 1].evidence[weight & 3] += weight >> 2;

    if (const uint32_t before = packing.get(record, order)) {
      // The word is new to the n-grams that opened since it was last seen.
      const uint64_t seen = std::exchange(last_seen_[before], serial_);
      for (int level = std::min(depth_, order - 1) - 1; level >= 0 && path_[level].opened > seen; --level) {
        ++path_[level].ngram.left_words;
        path_[level].left_words.put_bytes(before - 1, counts_.id_bytes);
      }
    }
  }

  void finish() {
    close_to(0);
    add_unseen_unigrams(shard_->words.end);
    for (Open& level : path_) {
      level.ngrams.close();
      level.left_words.close();
    }
  }

 private:
  struct Open {
    CountedNgram ngram;
    uint64_t opened, evidence[4], children_total, threshold;
    StreamWriter ngrams, left_words;
  };

  void open(WordId word) {
    Open& level = path_[depth_];
    level.ngram = {word, word < counts_.vocabulary.kept && (!depth_ || path_[depth_ - 1].ngram.kept), 0};
    level.opened = serial_;
    level.children_total = 0;
    std::fill_n(level.evidence, 4, 0);
    ++depth_;
  }

  void close_to(int depth) {
    for (; depth_ > depth; --depth_) {
      const int level = depth_ - 1;
      Open& open = path_[level];
      CountedNgram& ngram = open.ngram;
      ngram.count = std::max(open.evidence[kListed], open.children_total);
      if (format_.weighted) {
        ngram.count = std::max({ngram.count, open.evidence[kContextTotal], open.evidence[kAsSuffix]});
        if (!ngram.count) ngram.count = open.evidence[kAsShorterSuffix];
      }
      if (level) {
        ngram.kept &= ngram.count > open.threshold;
        ++path_[level - 1].ngram.children;
        path_[level - 1].children_total += ngram.count;
      }
      const bool top = level + 1 == format_.order, starts_sentence = shard_->words.begin == kBegin;
      ngram.write(open.ngrams, counts_.id_bytes, top);
      ShardLevel& totals = shard_->levels[level];
      ++totals.size;
      totals.kept += ngram.kept;
      const uint64_t adjusted = starts_sentence && !level ? 0 : ngram.adjusted(top || starts_sentence);
      ++totals.counts_of_counts[adjusted <= 4 ? adjusted : 0];
    }
  }

  // Every word has a unigram, <unk> too.
  void add_unseen_unigrams(WordId end) {
    for (; next_unigram_ < end; ++next_unigram_) {
      open(next_unigram_);
      close_to(0);
    }
    ++next_unigram_;
  }

  Counts& counts_;
  const RecordFormat& format_;
  Shard* shard_ = nullptr;
  std::vector<Open> path_;
  int depth_ = 0;
  WordId next_unigram_ = 0;
  uint64_t serial_ = 0;
  std::vector<uint64_t> last_seen_;
};

void scan_merged(Spool& spool, std::deque<Stream>& runs, int width, Scanner& scanner) {
  std::deque<StreamReader> readers;
  using Head = std::pair<const uint64_t*, StreamReader*>;
  const auto later = [&](const Head& a, const Head& b) { return record_less(b.first, a.first, width); };
  std::priority_queue<Head, std::vector<Head>, decltype(later)> heads(later);
  const auto advance = [&](StreamReader& run) {
    if (!run.done()) heads.emplace(reinterpret_cast<const uint64_t*>(run.take(width * 8)), &run);
  };
  for (Stream& run : runs) advance(readers.emplace_back(spool, run));
  for (std::vector<uint64_t> previous; !heads.empty();) {
    const auto [record, run] = heads.top();
    heads.pop();
    scanner.add(record, previous.empty() ? nullptr : previous.data());
    previous.assign(record, record + width);
    advance(*run);
  }
}

// A shard too large for `capacity` cells is sorted in runs, which are merged.
void sort_and_scan(Spool& spool, const std::vector<Stream*>& pieces, int width, size_t capacity,
                   std::vector<uint64_t>& cells, Scanner& scanner) {
  std::deque<Stream> runs;
  const auto write_run = [&] {
    sort_records(cells.data(), cells.size() / width, width);
    StreamWriter out(spool, runs.emplace_back());
    for (size_t at = 0; at < cells.size(); at += width) std::memcpy(out.append(width * 8), &cells[at], width * 8);
    out.close();
    cells.clear();
  };
  cells.clear();
  for (Stream* piece : pieces) {
    StreamReader in(spool, *piece);
    for (size_t chunk = 0; !in.done(); ++chunk) {
      const size_t size = (*piece)[chunk].size / 8;
      if (cells.size() + size > capacity) write_run();
      const auto* first = reinterpret_cast<const uint64_t*>(in.take(size * 8));
      cells.insert(cells.end(), first, first + size);
    }
  }
  if (!runs.empty()) {
    write_run();
    return scan_merged(spool, runs, width, scanner);
  }
  sort_records(cells.data(), cells.size() / width, width);
  for (size_t at = 0; at < cells.size(); at += width) scanner.add(&cells[at], at ? &cells[at - width] : nullptr);
}

}  // namespace

Resources::Resources(size_t memory, int wanted_threads) {
  memory = std::max<size_t>(memory, 1 << 20);
  threads = static_cast<int>(std::clamp<size_t>(memory / (16 << 20), 1, std::max(wanted_threads, 1)));
  chunk_bytes = memory / threads < 256 << 20 ? 8 << 10 : 16 << 10;
  spool_bytes = memory * 2 / 5;
  sort_bytes = std::min<size_t>(memory / 5 / threads, 128 << 20);
  max_shards = std::min<size_t>(memory / 8 / threads / chunk_bytes, 4096);
}

Counts::Counts(int order, int spill_file, size_t memory, int threads)
    : order(order), resources(memory, threads), spool(spill_file, resources.chunk_bytes, resources.spool_bytes) {
  if (order < 1 || order > kMaxOrder) throw InputError("the order must be from 1 to 32");
  const size_t affordable = std::max<size_t>(memory / (192 << 20), 1);
  while (parts_.size() < std::min<size_t>({kMaxParts, affordable, size_t(resources.threads)})) {
    parts_.emplace_back(spool);
  }
}

void Counts::plan_shards() {
  const std::vector<uint64_t>& starts = vocabulary.starts;
  const uint64_t records = std::accumulate(starts.begin(), starts.end(), uint64_t{0});
  const uint64_t target = std::max(std::min<uint64_t>(kShardRecords, resources.sort_bytes / 32),
                                   2 * records / resources.max_shards);
  uint64_t filled = 0;
  for (WordId word = 0; word < vocabulary.size; ++word) {
    if (word <= kEnd || filled + starts[word] > target) {
      shards.push_back({{word, word}, std::vector<ShardLevel>(order)});
      filled = 0;
    }
    filled += starts[word];
    ++shards.back().words.end;
    shard_of.push_back(static_cast<uint32_t>(shards.size() - 1));
  }
}

void Counts::count(VocabularyOptions options, const std::vector<uint64_t>& thresholds) {
  if (thresholds.size() != size_t(order) || !shards.empty()) throw std::logic_error("counted wrongly");
  const bool weighted = parts_[0].counted_ngrams > 0;
  options.prune_count = thresholds[0];
  vocabulary = CorpusVocabulary(parts_, options);
  id_bytes = (bit_width(vocabulary.size) + 7) / 8;
  plan_shards();
  const RecordFormat format(order, vocabulary.size, weighted);
  const int threads = resources.threads;

  std::vector<std::vector<Stream>> records(threads, std::vector<Stream>(shards.size()));
  std::vector<std::pair<CorpusPart*, Stream*>> inputs;
  for (CorpusPart& part : parts_) {
    for (Stream& stream : part.streams) inputs.emplace_back(&part, &stream);
  }
  std::deque<RecordMaker> makers;
  for (auto& by_shard : records) makers.emplace_back(*this, format, by_shard);
  parallel_for(inputs.size(), threads, [&](size_t input, int worker) {
    makers[worker].read(*inputs[input].second, inputs[input].first->final_ids);
  });
  for (RecordMaker& maker : makers) maker.close();
  for (CorpusPart& part : parts_) part.final_ids = std::vector<WordId>();

  // Largest first, so that no thread is left alone with a giant at the end.
  std::vector<std::pair<size_t, size_t>> by_size(shards.size());
  for (size_t shard = 0; shard < shards.size(); ++shard) {
    by_size[shard].second = shard;
    for (const auto& by_shard : records) by_size[shard].first += by_shard[shard].size();
  }
  std::sort(by_size.rbegin(), by_size.rend());
  const size_t capacity = resources.sort_bytes / 8 / (format.width > 4 ? 3 : 1);
  std::deque<Scanner> scanners;
  std::vector<std::vector<uint64_t>> buffers(threads);
  for (auto& buffer : buffers) {
    scanners.emplace_back(*this, format, thresholds);
    buffer.reserve(std::min(capacity, by_size[0].first * resources.chunk_bytes / 8));
  }
  parallel_for(shards.size(), threads, [&](size_t rank, int worker) {
    const size_t shard = by_size[rank].second;
    std::vector<Stream*> pieces;
    for (auto& by_shard : records) pieces.push_back(&by_shard[shard]);
    scanners[worker].begin(shards[shard]);
    sort_and_scan(spool, pieces, format.width, capacity, buffers[worker], scanners[worker]);
    scanners[worker].finish();
  });
  for (int level = 0; level < order; ++level) {
    if (level_size(level, true) > kMaxLevelSize) {
      throw InputError("more than two billion n-grams of one order; prune them");
    }
  }
}

uint64_t Counts::level_size(int level, bool kept_only) const {
  uint64_t size = 0;
  for (const Shard& shard : shards) size += kept_only ? shard.levels.at(level).kept : shard.levels.at(level).size;
  return size;
}

CountsOfCounts Counts::counts_of_counts(int level) const {
  CountsOfCounts totals{};
  for (const Shard& shard : shards) {
    for (size_t k = 0; k < totals.size(); ++k) totals[k] += shard.levels.at(level).counts_of_counts[k];
  }
  return totals;
}

void Counts::write(int file, const std::vector<uint64_t>& offsets) {
  struct Entry {
    WordId word;
    uint32_t first_child;
    uint64_t count;
  };
  parallel_for(order, resources.threads, [&](size_t level, int) {
    if (level_size(static_cast<int>(level), false) > kMaxLevelSize) {
      throw InputError("more than two billion n-grams of one order");
    }
    FileWriter out(file, offsets.at(level));
    uint32_t children = 0;
    for (Shard& shard : shards) {
      for (StreamReader in(spool, shard.levels[level].ngrams, false); !in.done();) {
        const CountedNgram ngram = CountedNgram::read(in, id_bytes, level + 1 == size_t(order));
        out.put(Entry{ngram.word, children, ngram.count});
        children += ngram.children;
      }
    }
    out.put(Entry{0, children, 0});
    out.flush();
  });
}

}  // namespace chuviet
