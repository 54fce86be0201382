#include "text/letters.h"

#include <algorithm>
#include <iterator>
#include <vector>

namespace chuviet {
namespace {

struct ClassRun {
  char32_t first;
  CharClass value;
};
struct LetterRow {
  char16_t lower, upper;
  char base;
  uint8_t shape, tone;
};
#include "unicode_tables.inc"

constexpr char32_t kTableEnd = 0x2100;  // past the Vietnamese letters and common punctuation
constexpr char32_t kEth = 0xD0;         // Ð, which legacy fonts and keyboards put for Đ
constexpr char32_t kShapeMarks[] = {0, 0x302, 0x306, 0x31B};
constexpr char32_t kToneMarks[] = {0, 0x300, 0x301, 0x309, 0x303, 0x323};
constexpr char kCombiningLead = '\xCC';  // U+0300 to U+033F
constexpr char kDeprecatedLead = '\xCD';  // U+0340 and U+0341, old codes of two tones

CharClass search_class(char32_t code) {
  const auto after = std::upper_bound(std::begin(kClassRuns), std::end(kClassRuns), code,
                                      [](char32_t c, const ClassRun& run) { return c < run.first; });
  return after[-1].value;
}

struct Tables {
  CharClass classes[kTableEnd];
  Letter letters[kTableEnd];
  char16_t composed[26][5][6][2] = {};

  Tables() {
    for (const ClassRun* run = kClassRuns; run->first < kTableEnd; ++run) {
      std::fill(classes + run->first, classes + std::min(run[1].first, kTableEnd), run->value);
    }
    for (const LetterRow& row : kLetterRows) {
      letters[row.lower] = {row.base, row.shape, row.tone, false};
      letters[row.upper] = {row.base, row.shape, row.tone, true};
      composed[row.base - 'a'][row.shape][row.tone][0] = row.lower;
      composed[row.base - 'a'][row.shape][row.tone][1] = row.upper;
    }
    letters[kEth] = {'d', kStroke, kLevel, true};
  }

  char32_t compose(Letter letter) const {
    return composed[letter.base - 'a'][letter.shape][letter.tone][letter.upper];
  }
};
const Tables tables;

bool add_mark(Letter& letter, char32_t mark) {
  if (mark == 0x340 || mark == 0x341) mark -= 0x40;
  Letter marked = letter;
  for (uint8_t shape = kCircumflex; shape <= kHorn && !letter.shape; ++shape) {
    if (kShapeMarks[shape] == mark) marked.shape = shape;
  }
  for (uint8_t tone = kGrave; tone <= kDot && !letter.tone; ++tone) {
    if (kToneMarks[tone] == mark) marked.tone = tone;
  }
  if ((marked.shape == letter.shape && marked.tone == letter.tone) || !tables.compose(marked)) {
    return false;
  }
  letter = marked;
  return true;
}

void append_char(std::string& out, char32_t code) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  if (code < 0x800) {
    out += static_cast<char>(0xC0 | code >> 6);
  } else {
    out += static_cast<char>(0xE0 | code >> 12);
    out += static_cast<char>(0x80 | (code >> 6 & 0x3F));
  }
  out += static_cast<char>(0x80 | (code & 0x3F));
}

bool mark_follows(std::string_view text, size_t at) {
  return at < text.size() && (text[at] == kCombiningLead || text[at] == kDeprecatedLead);
}

}  // namespace

CharClass char_class(char32_t code) {
  return code < kTableEnd ? tables.classes[code] : search_class(code);
}

uint8_t byte_in(size_t page, char32_t code) {
  static_assert(std::size(kCodePages) == kCodePageCount);
  constexpr size_t kEnd = 0x2600;  // past the box-drawing characters
  static const std::vector<uint8_t> bytes = [] {
    std::vector<uint8_t> table(kCodePageCount * kEnd);
    for (size_t byte = 0x80; byte < 0x100; ++byte) {
      table[byte] = static_cast<uint8_t>(byte);
      for (size_t each = 0; each < kCodePageCount; ++each) {
        const size_t shown = kCodePages[each][byte - 0x80];
        if (shown < kEnd) table[each * kEnd + shown] = static_cast<uint8_t>(byte);
      }
    }
    return table;
  }();
  return code < kEnd ? bytes[page * kEnd + code] : 0;
}

Letter read_letter(std::string_view text, size_t& at) {
  size_t next = at;
  const char32_t code = read_char(text, next);
  if (code >= kTableEnd || !tables.letters[code].base) return {};
  Letter letter = tables.letters[code];
  at = next;
  while (mark_follows(text, next) && add_mark(letter, read_char(text, next))) at = next;
  return letter;
}

void append_letter(std::string& out, Letter letter, bool decomposed) {
  if (!decomposed || letter.shape == kStroke) return append_char(out, tables.compose(letter));
  append_char(out, tables.compose({letter.base, kPlain, kLevel, letter.upper}));
  char32_t marks[] = {kShapeMarks[letter.shape], kToneMarks[letter.tone]};
  // Unicode's canonical order puts the dot below after a horn but before the other shapes.
  if (letter.tone == kDot && letter.shape != kHorn) std::swap(marks[0], marks[1]);
  for (char32_t mark : marks) {
    if (mark) append_char(out, mark);
  }
}

std::string strip_marks(std::string_view text) {
  std::string bare;
  bare.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    const Letter letter = read_letter(text, at);
    if (!letter.base) {
      read_char(text, at);
      bare.append(text, start, at - start);
      continue;
    }
    bare += letter.upper ? static_cast<char>(letter.base - 'a' + 'A') : letter.base;
    // A mark typed twice goes too, or stripping again would strip more.
    for (size_t next = at; letter.vowel() && mark_follows(text, next); at = next) {
      Letter plain{letter.base};
      if (!add_mark(plain, read_char(text, next))) break;
    }
  }
  return bare;
}

}  // namespace chuviet
