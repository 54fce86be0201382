// Spellings that the rules of a syllable do not allow.
#pragma once

#include "text/word.h"

namespace chuviet {

// Whether it is a syllable as highland place names and chat write them: Đắk, Kạn, Krông, Păh, zậy.
bool is_irregular_syllable(Word word);

// Whether its only marks are those of Đ, and it is in capitals or has no vowel: HĐND, sđt.
bool is_abbreviation(const Word& word);

// Gives both letters of ươ a horn if one has it. At the end of a syllable only the o has one: thuở.
void pair_horns(Word& word);

}  // namespace chuviet
