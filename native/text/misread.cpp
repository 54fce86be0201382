#include "text/misread.h"

#include <algorithm>

namespace chuviet {
namespace {

using Verdict = WordEvidence::Verdict;

bool may_follow_word(char32_t code) { return std::u32string_view(U"\u00A0…“”‘’«»–—•·™®°²³").find(code) != size_t(-1); }

// Whether the characters from `at` show the bytes of one character's UTF-8. Those of "«má»…" do, by chance.
Verdict misread_at(std::string_view word, size_t at, size_t page) {
  size_t letter_end = at;
  const bool after_letter = read_letter(word, letter_end).base;
  const uint8_t lead = byte_in(page, read_char(word, at));
  if (lead < 0xC2 || lead > 0xF0) return Verdict::kNothing;
  const size_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  char bytes[4] = {static_cast<char>(lead)};
  bool signs = true;
  for (size_t i = 1; i < size; ++i) {
    const char32_t code = at < word.size() ? read_char(word, at) : 0;
    bytes[i] = static_cast<char>(byte_in(page, code));
    if (!is_continuation(bytes[i])) return Verdict::kNothing;
    signs &= may_follow_word(code);
  }
  size_t first = 0;
  if (!read_letter({bytes, size}, first).base) {
    return page == 0 && (!signs || lead == 0xC2) ? Verdict::kGarbled : Verdict::kNothing;
  }
  const bool may_end = after_letter && signs && (at == word.size() || !is_ascii_letter(word[at]));
  return may_end ? Verdict::kDoubtful : Verdict::kGarbled;
}

}  // namespace

Verdict misread(std::string_view word) {
  Verdict verdict = Verdict::kNothing;
  for (size_t at = 0, next = 0; next < word.size() && verdict != Verdict::kGarbled; at = next) {
    if (read_char(word, next) < 0x80 || next == word.size() || !(word[next] & 0x80)) continue;
    for (size_t page = 0; page < kCodePageCount; ++page) verdict = std::max(verdict, misread_at(word, at, page));
  }
  return verdict;
}

}  // namespace chuviet
