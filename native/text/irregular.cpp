#include "text/irregular.h"

#include <algorithm>

namespace chuviet {
namespace {

constexpr int kMaxOnset = 3, kMaxAbbreviation = 8;

bool is_vowel(Letter letter) { return letter.vowel(); }

}  // namespace

bool is_irregular_syllable(Word word) {
  Letter* end = word.letters + word.size;
  const Letter* vowel = std::find_if(word.letters, end, is_vowel);
  if (vowel == end || vowel - word.letters > kMaxOnset) return false;
  if (vowel != word.letters && vowel[-1].base == 'q') ++vowel;
  // Any consonants may start it, so its rime is tried after a plain one.
  Word plain{1, {{'t'}}};
  for (; vowel < end && plain.size < Word::kMaxLetters; ++vowel) plain.letters[plain.size++] = *vowel;
  if (plain.size < 2) return false;
  Letter& last = plain.letters[plain.size - 1];
  if (plain.letters[plain.size - 2].vowel() && (last.base == 'k' || last.base == 'h')) last.base = 'c';
  if (plain.syllable()) return true;
  if (plain.tone_position() >= 0 || !plain.letters[1].vowel()) return false;
  plain.letters[1].tone = kAcute;  // which Đăk does without
  return plain.syllable().has_value();
}

bool is_abbreviation(const Word& word) {
  const Letter* end = word.letters + word.size;
  if (word.size < 2 || word.size > kMaxAbbreviation || !word.marked()) return false;
  if (std::any_of(word.letters, end, [](Letter letter) { return letter.vowel() && letter.marked(); })) return false;
  return word.letter_case() == Case::upper || std::none_of(word.letters, end, is_vowel);
}

void pair_horns(Word& word) {
  int place = word.size - 2;
  while (place >= 0 && !(word.letters[place].base == 'u' && word.letters[place + 1].base == 'o')) --place;
  if (place < 0 || (place == 1 && word.letters[0].base == 'q')) return;
  Letter &u = word.letters[place], &o = word.letters[place + 1];
  if (o.shape != kHorn && !(u.shape == kHorn && !o.shape)) return;
  u.shape = place + 2 == word.size ? kPlain : kHorn;
  o.shape = kHorn;
}

}  // namespace chuviet
