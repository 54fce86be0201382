#include "restore/gazetteer.h"

#include <algorithm>

#include "util/error.h"

namespace chuviet {
namespace {

constexpr int kOpeningBits = 18;

uint64_t extended(uint64_t prefix, uint64_t key) { return scramble(prefix * 31 + key) | 1; }
size_t opening(uint64_t first, uint64_t second) { return (first * 0x9E3779B1 + second) * 0x9E3779B97F4A7C15 >> (64 - kOpeningBits); }

template <class Record>
std::vector<Record> records(std::string_view bytes) {
  std::vector<Record> result(bytes.size() / sizeof(Record));
  std::copy_n(bytes.data(), result.size() * sizeof(Record), reinterpret_cast<char*>(result.data()));
  return result;
}

size_t most_tokens(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char c) { return !(c & 0x80) && !is_ascii_alnum(c); }) + 1;
}

// People write Phan Rang-Tháp Chàm, Ea H'leo and T.P with these signs and without.
bool is_optional(std::string_view sign) { return sign == "-" || sign == "–" || sign == "'" || sign == "’" || sign == "."; }

}  // namespace

Gazetteer::Gazetteer(const PlaceLists& lists)
    : entries_(records<Entry>(lists.entries)), areas_(records<Area>(lists.areas)),
      prefixes_(most_tokens(lists.spellings)), openings_(size_t{1} << kOpeningBits), area_openings_(openings_) {
  const auto is_area = [&](uint16_t number) { return number < areas_.size(); };
  if (!std::all_of(areas_.begin(), areas_.end(), [&](Area area) { return is_area(area.parent) && is_area(area.successor); }) ||
      !std::all_of(entries_.begin(), entries_.end(), [&](Entry entry) { return is_area(entry.within) && is_area(entry.self); })) {
    throw InputError("the list of places names an area that it lacks");
  }

  std::vector<uint64_t> keys;
  uint32_t entry = 0;
  const auto end_spelling = [&] {
    if (keys.empty()) return;
    const auto number = static_cast<uint32_t>(spellings_.size());
    uint64_t prefix = 0;
    for (const uint64_t key : keys) prefixes_[prefix = extended(prefix, key)];
    const size_t opens = opening(keys[0], keys.size() > 1 ? keys[1] : 0);
    openings_[opens] = true;
    const uint32_t first_entry = entry;
    for (; entry < entries_.size() && entries_[entry].spelling == number; ++entry) {
      if (entries_[entry].self) area_openings_[opens] = true;
    }
    spellings_.push_back({uint32_t(marks_.size() - keys.size()), {first_entry, entry}, prefixes_[prefix].spelling});
    prefixes_[prefix].spelling = number;
    keys.clear();
  };
  Token token;
  for (Tokenizer tokenizer(lists.spellings); tokenizer.next(token);) {
    if (token.starts_line) end_spelling();
    if (const uint64_t key = key_of(lists.spellings, token)) {
      keys.push_back(key);
      marks_.push_back(token.kind == TokenKind::word ? Marks(token.word) : Marks());
    }
  }
  end_spelling();
}

uint64_t Gazetteer::key_of(std::string_view text, const Token& token) {
  uint64_t key = 0;
  if (token.kind == TokenKind::word) {
    for (int i = 0; i < token.word.size; ++i) key = key * 131 + token.word.letters[i].base;
  } else if (token.kind < TokenKind::punctuation) {
    bool in_number = false;
    for (const char byte : token.in(text)) {
      if (byte == '0' && !in_number) continue;  // Phường 01 and P01 are Phường 1 and P1
      in_number = is_ascii_digit(byte);
      key = key * 131 + uint8_t(byte | 0x20);
    }
    key += !key;
  }
  return key;
}

bool Gazetteer::may_name_an_area(const std::vector<uint64_t>& keys) const {
  uint64_t previous = 0;
  for (const uint64_t key : keys) {
    if (!key) continue;
    if (area_openings_[opening(key, 0)] || area_openings_[opening(previous, key)]) return true;
    previous = key;
  }
  return false;
}

void Gazetteer::find_all(std::string_view text, const std::vector<Token>& tokens, const std::vector<uint64_t>& keys,
                         std::vector<Match>& matches) const {
  for (uint32_t first = 0; first < keys.size(); ++first) {
    const auto next = std::find_if(keys.begin() + first + 1, keys.begin() + std::min<size_t>(first + 3, keys.size()),
                                   [](uint64_t key) { return key; });
    if (!openings_[opening(keys[first], 0)] && (next == keys.end() || !openings_[opening(keys[first], *next)])) continue;
    uint64_t hash = 0;
    for (uint32_t last = first; keys[first] && last < keys.size(); ++last) {
      if (!keys[last]) {
        if (keys[last - 1] && is_optional(tokens[last].in(text))) continue;
        break;
      }
      const Prefix* prefix = prefixes_.find(hash = extended(hash, keys[last]));
      if (!prefix) break;
      for (uint32_t spelling = prefix->spelling; spelling != kNone; spelling = spellings_[spelling].same_letters) {
        matches.push_back({first, last + 1, spelling});
      }
    }
  }
}

}  // namespace chuviet
