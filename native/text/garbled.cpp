#include "text/garbled.h"

#include <algorithm>

#include "text/misread.h"
#include "text/old_fonts.h"

namespace chuviet {
namespace {

using Verdict = WordEvidence::Verdict;

constexpr std::string_view kViqrSigns = "^(+'`?~.", kVowels = "aeiouyAEIOUY";
constexpr std::string_view kReplacement = "\xEF\xBF\xBD";
constexpr size_t kMaxSyllableBytes = 20;
constexpr size_t kMaxWordsPerSuspect = 6;  // in a garbled line, about every other word shows it

// A sieve that passes few sound lines. Each bit is a class of two bytes in a row.
class Sieve {
 public:
  Sieve() {
    const auto any = [](char) { return true; };
    const auto among = [](std::string_view set) { return [set](char c) { return is_one_of(c, set); }; };
    add(kLatin1Sign, "\xC2", any);
    add(kOddLetter, "\xC3", [](char c) {
      const char letter[] = {'\xC3', c};
      size_t at = 0;
      return c == '\x83' || !read_letter({letter, 2}, at).base;  // Ã starts much misread UTF-8
    });
    add(kOddSymbol, "\xE2\xEF", among("\x82\x88\x94\x95\xBF"));  // €, √, box drawing, U+FFFD
    add(kViqrSign, kVowels, among("^(+'`~"));
    add(kInnerStop, ".?", is_ascii_lower);
    add(kLatin1Letter, "\xC3", any);
    add(kUnicodeLetter, "\xC4\xC6\xE1", any);
  }

  bool passes(std::string_view line) const {
    uint8_t seen = 0;
    for (size_t i = 1; i < line.size(); ++i) seen |= first_[uint8_t(line[i - 1])] & second_[uint8_t(line[i])];
    return seen & (seen & kUnicodeLetter ? kLatin1Letter - 1 : 0xFF);
  }

 private:
  enum : uint8_t {
    kLatin1Sign = 1, kOddLetter = 2, kOddSymbol = 4, kViqrSign = 8, kInnerStop = 16,
    kLatin1Letter = 32, kUnicodeLetter = 64,
  };

  template <class Test>
  void add(uint8_t bit, std::string_view firsts, Test second) {
    for (char c : firsts) first_[uint8_t(c)] |= bit;
    for (int c = 0; c < 256; ++c) second_[c] |= second(static_cast<char>(c)) ? bit : 0;
  }

  uint8_t first_[256] = {}, second_[256] = {};
};

// Whether it is a syllable that lost letters to question marks, in a code page that lacked them: Vi?t, ng??i.
bool lost_letters(std::string_view text) {
  const size_t gap = text.find('?');
  if (gap == text.npos || text.back() == '?' || text.size() > kMaxSyllableBytes) return false;
  std::string filled(text);
  const size_t size = text[gap + 1] == '?' ? 2 : 1;
  for (const char* vowels : {"ua", "ue", "uo"}) {
    filled.replace(gap, size, vowels + 2 - size);
    if (Word word; word.parse(filled) && word.could_be_syllable()) return true;
  }
  return false;
}

// Without the quotation marks and the like around it. Old fonts use none past Latin-1.
std::string_view trimmed(std::string_view word) {
  while (word.size() > 3 && word[0] == '\xE2') word.remove_prefix(3);
  while (word.size() > 3 && word[word.size() - 3] == '\xE2') word.remove_suffix(3);
  return word;
}

Verdict judge_non_ascii(std::string_view text) {
  if (const Verdict verdict = misread(text)) return verdict;
  text = trimmed(text);
  const bool has_ascii = std::any_of(text.begin(), text.end(), is_ascii_letter);
  if ((has_ascii && text.find(kReplacement) != text.npos) || lost_letters(text)) return Verdict::kGarbled;
  if (text.size() > kMaxSyllableBytes) return Verdict::kNothing;
  // In TCVN3, a lone × or © and the unit µm are syllables too.
  const bool sign = (!has_ascii && count_chars(text) == 1) || text.substr(0, 2) == "µ";
  Word word;
  const bool old = !sign && ((read_vni(text, word) && word.well_spelled()) || (read_tcvn3(text, word) && word.well_spelled()));
  if (!word.parse(text) || !word.syllable()) return old ? Verdict::kGarbled : Verdict::kNothing;
  if (!old) return Verdict::kSound;
  if (word.letter_case() == Case::mixed) return Verdict::kGarbled;  // phÝ
  return word.well_spelled() ? Verdict::kNothing : Verdict::kDoubtful;  // xaõ is VNI's xã, or a slip for xão
}

}  // namespace

bool WordEvidence::next() {
  const auto is_letter = [&](size_t at) { return is_ascii_letter(peek(at)) || (peek(at) & 0x80); };
  for (begin = end; begin < text_.size() && !is_letter(begin); ++begin) quoted_ |= is_one_of(text_[begin], "'`");
  bool ascii = true;
  for (end = begin; end < text_.size(); ++end) {
    ascii &= !(text_[end] & 0x80);
    if (is_letter(end)) continue;
    const char c = text_[end], before = text_[end - 1];
    const bool viqr = ascii && is_one_of(c, kViqrSigns) && (is_one_of(before, kVowels) || is_one_of(before, "^(+"));
    if (!viqr && !(c == '?' && is_letter(end + 1 + (peek(end + 1) == '?')))) break;
  }
  if (begin == end) return false;
  const std::string_view word = text_.substr(begin, end - begin);
  verdict = ascii ? judge_ascii(word) : judge_non_ascii(word);
  quoted_ |= verdict < kDoubtful && word.find_first_of("'`") != word.npos;
  return true;
}

WordEvidence::Verdict WordEvidence::judge_ascii(std::string_view text) const {
  if (text.size() > kMaxSyllableBytes) return kNothing;
  const size_t first_sign = text.find_first_of(kViqrSigns);
  Word word;
  if (first_sign != text.npos) {
    // VIQR's signs are punctuation too: I'm, A.I, ba?, ca(n), nhe^^.
    const bool initial = first_sign == 1 && is_ascii_upper(text[0]) && !is_one_of(text[1], "^(+");
    const bool inner = first_sign + 1 < text.size() && !initial;
    const bool last = text.back() == '^' || (!quoted_ && is_one_of(text.back(), "'`"));
    const bool bracket = peek(end) == ')' && text[first_sign] == '(';
    const bool goes_on = is_one_of(peek(end), "^_'`") || is_ascii_digit(peek(end));
    if ((inner || last) && !bracket && !goes_on && read_viqr(text, word) && word.well_spelled()) {
      return inner || text.back() != '\'' ? kGarbled : kDoubtful;
    }
    if (lost_letters(text)) return kGarbled;
    if (first_sign + 1 < text.size()) return kNothing;
  }
  // Only text typed without marks has "viet" or "hoc".
  return word.parse(text.substr(0, first_sign)) && word.could_be_syllable() && !word.syllable() ? kSound : kNothing;
}

void GarbledText::read_line(size_t inside) {
  static const Sieve sieve;
  for (line_begin_ = inside; line_begin_ && !ends_line(line_begin_ - 1);) --line_begin_;
  if (line_feed_ <= inside) line_feed_ = std::min(text_.find('\n', inside), text_.size());
  line_end_ = std::min(text_.substr(0, line_feed_).find('\r', inside), line_feed_);
  const std::string_view line = text_.substr(line_begin_, line_end_ - line_begin_);
  extent_ = kNone;
  if (!sieve.passes(line)) return;
  size_t counts[4] = {}, all = 0;
  for (WordEvidence words(line); words.next(); ++all) ++counts[words.verdict];
  const size_t suspects = counts[Verdict::kGarbled] + counts[Verdict::kDoubtful];
  if (suspects > counts[Verdict::kSound] && suspects * kMaxWordsPerSuspect >= all) extent_ = kLine;
  else if (counts[Verdict::kGarbled]) extent_ = kWords;
  words_ = WordEvidence(line);
}

bool GarbledText::in_garbled_word(size_t begin, size_t end) {
  while (words_.verdict != Verdict::kGarbled || line_begin_ + words_.end <= begin) {
    if (!words_.next()) return false;
  }
  return line_begin_ + words_.begin < end;
}

}  // namespace chuviet
