#include "text/invisible.h"

#include <algorithm>

#include "text/misread.h"
#include "text/old_fonts.h"

namespace chuviet {
namespace {

constexpr char32_t kJoiner = 0x200D;

char32_t char_at(std::string_view text, size_t at) { return at < text.size() ? read_char(text, at) : U' '; }

bool could_be_syllable(std::string_view text) {
  Word word;
  return word.parse(text) && word.could_be_syllable();
}

template <class Test>
std::string without(std::string_view text, Test dropped) {
  std::string rest;
  for (size_t at = 0, next = 0; next < text.size(); at = next) {
    if (!dropped(read_char(text, next))) rest += text.substr(at, next - at);
  }
  return rest;
}

// Whether the soft hyphens of a word are bytes of UTF-8 that was misread, or the ư of a syllable in TCVN3.
bool spells_with_soft_hyphen(std::string_view word) {
  if (word.find("\xC2\xAD") == word.npos) return false;
  const std::string shown = without(word, [](char32_t code) { return code != kSoftHyphen && is_invisible(code); });
  Word plain, old;
  if (plain.parse(without(word, is_invisible)) && plain.letter_case() != Case::mixed) {
    if (plain.marked() ? plain.syllable().has_value() : plain.could_be_syllable()) return false;
  }
  return misread(shown) || (read_tcvn3(shown, old) && old.well_spelled());
}

// Whether zero-width characters stand for the spaces between syllables.
bool parts_syllables(std::string_view word) {
  size_t syllables = 0;
  for (size_t begin = 0, at = 0, next = 0; begin < word.size(); at = next) {
    if (at < word.size()) {
      const char32_t code = read_char(word, next);
      if (code == kSoftHyphen || !is_invisible(code)) continue;
    }
    const std::string part = without(word.substr(begin, at - begin), is_invisible);
    if (!part.empty() && (count_chars(part) < 2 || !could_be_syllable(part))) return false;
    syllables += !part.empty();
    begin = next;
  }
  return syllables > 1 && !could_be_syllable(without(word, is_invisible));
}

// Latin-1's signs are letters of old fonts, and misread UTF-8 has signs in its words.
bool is_in_word(char32_t code) {
  return is_invisible(code) || char_class(code) <= CharClass::mark || (code > 0xA0 && code <= 0xFF);
}

}  // namespace

bool has_invisible(std::string_view text) {
  for (const char lead : {'\xC2', '\xE2', '\xEF'}) {
    for (size_t at = 0; (at = text.find(lead, at)) != text.npos;) {
      if (is_invisible(read_char(text, at))) return true;
    }
  }
  return false;
}

Visible::Visible(std::string_view typed) : typed_(typed) {
  if (!has_invisible(typed)) return;
  size_t copied = 0;
  char32_t shown = ' ';  // the last character that is not invisible
  for (size_t begin = 0, end = 0; begin < typed.size(); begin = end) {
    bool any = false;
    for (size_t next = end; next < typed.size(); end = next) {
      const char32_t code = read_char(typed, next);
      if (!is_in_word(code)) break;
      any |= is_invisible(code);
    }
    if (end == begin) {
      shown = read_char(typed, end);
      continue;
    }
    if (!any) continue;
    const std::string_view word = typed.substr(begin, end - begin);
    const bool spells = spells_with_soft_hyphen(word), parts = parts_syllables(word);
    for (size_t at = begin, next = begin, run_end = begin; next < end; at = next) {
      const char32_t code = read_char(typed, next);
      if (!is_invisible(code)) {
        shown = code;
        continue;
      }
      // All of a run stays before a loose mark, since what is hidden comes back after the marks.
      for (run_end = std::max(run_end, next); is_invisible(char_at(typed, run_end));) read_char(typed, run_end);
      const bool before_mark = char_class(char_at(typed, run_end)) == CharClass::mark;
      const bool in_emoji = code == kJoiner && char_class(char_at(typed, next)) == CharClass::symbol && shown > 0x2000;
      if (in_emoji || before_mark || (code == kSoftHyphen ? spells : parts)) continue;
      text_ += typed.substr(copied, at - copied);
      copied = next;
      gaps_.push_back({text_.size(), next - text_.size()});
    }
  }
  if (hides()) text_ += typed.substr(copied);
}

size_t Visible::hidden_before(size_t at) const {
  const auto next = std::partition_point(gaps_.begin(), gaps_.end(), [&](const Gap& gap) { return gap.at < at; });
  return next == gaps_.begin() ? 0 : next[-1].hidden;
}

std::string with_invisible(std::string_view typed, std::string_view visible, std::string_view result) {
  const auto is_mark = [](char32_t code) { return char_class(code) == CharClass::mark; };
  std::string out;
  size_t shown = 0, passed = 0, copied = 0;
  const auto pass_marks = [&] {
    while (passed < result.size() && is_mark(char_at(result, passed))) read_char(result, passed);
  };
  pass_marks();
  for (size_t at = 0, next = 0; next < typed.size(); at = next) {
    const char32_t code = read_char(typed, next);
    if (shown < visible.size() && char_at(visible, shown) == code) {
      read_char(visible, shown);
      if (!is_mark(code) && passed < result.size()) read_char(result, passed);
      pass_marks();
    } else {
      (out += result.substr(copied, passed - copied)) += typed.substr(at, next - at);
      copied = passed;
    }
  }
  return out += result.substr(copied);
}

}  // namespace chuviet
