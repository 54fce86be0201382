#include "lm/vocabulary.h"

#include <algorithm>
#include <numeric>

#include "text/letters.h"
#include "util/error.h"

namespace chuviet {

constexpr std::string_view kMarkerLines = "<unk>\n<s>\n</s>\n";

Vocabulary::Vocabulary() : Vocabulary(kMarkerLines) {}

Vocabulary::Vocabulary(std::string_view text) : text_(text) {
  for (size_t at = 0; (at = text.find('\n', at)) != text.npos;) starts_.push_back(++at);
  if (text.rfind(kMarkerLines, 0) != 0) throw InputError("its vocabulary lacks the markers");
  slots_.resize(size_t{1} << bit_width(size_t{size()} * 3 / 2));
  constexpr WordId kAhead = 16;
  for (WordId id = 0; id < size(); ++id) {
    if (id + kAhead < size()) expect(word(id + kAhead));
    index(id);
  }
}

uint64_t Vocabulary::hash_word(std::string_view word) {
  uint64_t hash = word.size();
  for (; word.size() >= 8; word.remove_prefix(8)) hash = scramble(hash ^ load<uint64_t>(word.data()));
  uint64_t rest = 0;
  for (char byte : word) rest = rest << 8 | uint8_t(byte);
  return scramble(hash ^ rest);
}

void Vocabulary::index(WordId id) {
  Slot key = key_of(word(id));
  key.id = id;
  Slot& slot = slots_[locate(word(id), key)];
  if (slot.id != kNone) throw InputError("its vocabulary lists a word twice");
  slot = key;
}

WordId Vocabulary::insert(std::string_view word) {
  const WordId id = size();
  if (id >= 1u << 30) throw InputError("more than a billion different words");
  text_.append(word) += '\n';
  starts_.push_back(text_.size());
  if (size_t{size()} * 3 / 2 >= slots_.size()) {
    const size_t capacity = slots_.size() * 2;
    slots_ = std::vector<Slot>();
    slots_.resize(capacity);
    for (WordId old = 0; old < id; ++old) index(old);
  }
  index(id);
  return id;
}

void sort_for_search(std::vector<WordId>& ids, const Vocabulary& vocabulary) {
  std::vector<std::pair<uint64_t, WordId>> hashed;
  hashed.reserve(ids.size());
  for (WordId id : ids) hashed.emplace_back(Vocabulary::hash_word(strip_marks(vocabulary.word(id))), id);
  std::sort(hashed.begin(), hashed.end(), [&](const auto& left, const auto& right) {
    if (left.first != right.first) return left.first < right.first;
    return vocabulary.word(left.second) < vocabulary.word(right.second);
  });
  for (size_t i = 0; i < ids.size(); ++i) ids[i] = hashed[i].second;
}

Vocabulary in_search_order(const Vocabulary& words, std::vector<WordId>& new_ids) {
  std::vector<WordId> ids(words.size() - kMarkers);
  std::iota(ids.begin(), ids.end(), kMarkers);
  sort_for_search(ids, words);
  new_ids.resize(words.size());
  std::iota(new_ids.begin(), new_ids.begin() + kMarkers, 0);
  Vocabulary sorted;
  for (WordId id : ids) new_ids[id] = sorted.add(words.word(id));
  return sorted;
}

}  // namespace chuviet
