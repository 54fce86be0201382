#include "lm/compact.h"

#include <cmath>
#include <string>

namespace chuviet {
namespace {

constexpr uint32_t kBlock = CompactLevel::kBlock, kPiece = kBlock << 13;

// Lloyd's algorithm on a fine histogram. Values below its range, which mean "never", share a code.
class Quantiser {
 public:
  void add(float value) {
    Bin& bin = bins_[bin_of(value)];
    ++bin.count;
    bin.sum += value;
  }

  // Appends at most `codes` centres to `table`.
  void fit(size_t codes, std::vector<float>& table) {
    std::vector<size_t> used;
    for (size_t bin = 1; bin < bins_.size(); ++bin) {
      if (bins_[bin].count) used.push_back(bin);
    }
    if (bins_[0].count) {
      bins_[0].code = static_cast<uint32_t>(table.size());
      table.push_back(static_cast<float>(bins_[0].mean()));
      --codes;
    }
    std::vector<double> centres = spread(used, codes);
    for (int round = 0; round < 30; ++round) {
      std::vector<Bin> cells(centres.size());
      size_t nearest = 0;
      for (size_t index : used) {
        Bin& bin = bins_[index];
        while (nearest + 1 < centres.size() && 2 * bin.mean() > centres[nearest] + centres[nearest + 1]) ++nearest;
        bin.code = static_cast<uint32_t>(table.size() + nearest);
        cells[nearest].count += bin.count;
        cells[nearest].sum += bin.sum;
      }
      for (size_t i = 0; i < cells.size(); ++i) {
        if (cells[i].count) centres[i] = cells[i].mean();
      }
    }
    for (double centre : centres) table.push_back(stored_backoff(static_cast<float>(centre), true));
  }

  uint32_t code(float value) const { return bins_[bin_of(value)].code; }

 private:
  struct Bin {
    uint64_t count = 0;
    double sum = 0;
    uint32_t code = 0;

    double mean() const { return sum / double(count); }
  };
  static constexpr float kLowest = -24, kHighest = 8, kPerUnit = 2048;

  static size_t bin_of(float value) {
    return value > kLowest ? 1 + static_cast<size_t>((std::min(value, kHighest) - kLowest) * kPerUnit) : 0;
  }

  // Centres as dense as the cube root of the values' density, which is near the optimum (Panter and Dite).
  std::vector<double> spread(const std::vector<size_t>& used, size_t codes) const {
    std::vector<double> centres;
    double total = 0, passed = 0;
    for (size_t bin : used) total += std::cbrt(double(bins_[bin].count));
    for (size_t bin : used) {
      passed += std::cbrt(double(bins_[bin].count));
      const bool due = passed * double(codes) >= (double(centres.size()) + 0.5) * total;
      if (centres.size() < codes && (due || used.size() <= codes)) centres.push_back(bins_[bin].mean());
    }
    return centres;
  }

  std::vector<Bin> bins_{2 + static_cast<size_t>((kHighest - kLowest) * kPerUnit)};
};

class BitWriter {
 public:
  void put(uint32_t value, uint32_t bits) {
    pending_ |= (value & low_mask(bits)) << filled_;
    for (filled_ += bits; filled_ >= 8; filled_ -= 8, pending_ >>= 8) bytes += static_cast<char>(pending_);
  }

  std::string bytes;

 private:
  uint64_t pending_ = 0;
  uint32_t filled_ = 0;
};

template <class T>
std::string_view bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

}  // namespace

void write_compact_level(const Model& model, int level, int prob_bits, int backoff_bits,
                         const std::function<void(std::string_view)>& emit) {
  const bool top = level + 1 == model.order();
  const uint32_t size = model.size(level), blocks = size / kBlock + 1;
  const auto first_child = [&](uint32_t node) {
    return node < size ? model.context(level, node).children.begin : model.size(level + 1);
  };
  const auto span_bits = [&](uint32_t block) {
    return bit_width(first_child(block * kBlock + kBlock - 1) - first_child(block * kBlock));
  };

  Quantiser prob_codes, backoff_codes;
  std::vector<float> probs, backoffs;
  uint64_t blocks_needing[33] = {};
  for (uint32_t node = 0; node <= size; ++node) {
    if (node % kPiece == 0) emit({});
    if (!top && node % kBlock == 0) ++blocks_needing[span_bits(node / kBlock)];
    if (node == size) break;
    const float prob = model.prob(level, node), backoff = model.context(level, node).backoff;
    if (level) prob_codes.add(prob);
    else probs.push_back(prob);
    if (level && !is_dead_end(backoff)) backoff_codes.add(backoff);
    if (!level && !top) backoffs.push_back(backoff);
  }
  if (level) prob_codes.fit(size_t{1} << prob_bits, probs);
  if (probs.empty()) probs.push_back(0);
  if (level && !top) {
    backoffs.push_back(0);  // dead ends
    backoff_codes.fit((size_t{1} << backoff_bits) - 1, backoffs);
  }

  CompactLevel::Trailer trailer{};
  trailer.size = size;
  trailer.word_bits = bit_width(model.size(0) - 1);
  trailer.prob_bits = bit_width(probs.size() - 1);
  trailer.backoff_bits = top ? 0 : bit_width(backoffs.size() - 1);
  uint64_t least = ~uint64_t{0}, too_wide = top ? 0 : blocks;
  for (uint32_t bits = 0; bits < 32; ++bits) {
    too_wide -= blocks_needing[bits];
    const uint64_t cost = uint64_t{blocks} * bits + too_wide * 32;
    if (cost < least) least = cost, trailer.offset_bits = bits;
  }

  std::vector<uint32_t> bases, wide;
  BitWriter records;
  for (uint32_t block = 0; block < blocks; ++block) {
    const uint32_t start = block * kBlock, base = top ? 0 : first_child(start);
    const bool is_wide = !top && uint32_t(span_bits(block)) > trailer.offset_bits;
    if (!top) bases.push_back(is_wide ? CompactLevel::kWideFlag | uint32_t(wide.size() / kBlock) : base);
    for (uint32_t node = start; node < start + kBlock; ++node) {
      const bool real = node < size;
      records.put(real ? model.word(level, node) : 0, trailer.word_bits);
      records.put(!real ? 0 : level ? prob_codes.code(model.prob(level, node)) : node, trailer.prob_bits);
      if (top) continue;
      const float backoff = real ? model.context(level, node).backoff : 0;
      records.put(!level ? node : is_dead_end(backoff) ? 0 : backoff_codes.code(backoff), trailer.backoff_bits);
      records.put(first_child(node) - base, trailer.offset_bits);
      if (is_wide) wide.push_back(first_child(node));
    }
    if (start % kPiece == 0) {
      emit(records.bytes);
      records.bytes.clear();
    }
  }
  emit(records.bytes.append(8, '\0'));

  trailer.blocks = static_cast<uint32_t>(bases.size());
  trailer.wide_blocks = static_cast<uint32_t>(wide.size() / kBlock);
  trailer.probs = static_cast<uint32_t>(probs.size());
  trailer.backoffs = static_cast<uint32_t>(backoffs.size());
  for (std::string_view table : {bytes_of(bases), bytes_of(wide), bytes_of(probs), bytes_of(backoffs)}) emit(table);
  emit({reinterpret_cast<const char*>(&trailer), sizeof trailer});
}

}  // namespace chuviet
