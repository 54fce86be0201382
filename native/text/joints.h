// Hyphens and dots that were typed in place of spaces: CHUYEN-TIEN-NHA, mua.ve.may.bay.
#pragma once

#include "text/tokenizer.h"

namespace chuviet {

// Whether the sign touches a syllable on each side, and the same sign joins one of them to something more.
// One sign alone is most often meant: kinh te-xa hoi, or a full stop without its space.
inline bool is_joint(std::string_view text, const Token& before, const Token& sign, const Token& after) {
  if (before.end + 1 != after.begin || sign.kind != TokenKind::punctuation) return false;
  const char joint = text[sign.begin];
  const auto is_syllable = [](const Token& token) { return token.kind == TokenKind::word && token.word.could_be_syllable(); };
  const auto joins = [&](size_t at, size_t beyond) {
    if (beyond >= text.size() || text[at] != joint) return false;
    while (beyond && is_continuation(text[beyond])) --beyond;
    return char_class(read_char(text, beyond)) <= CharClass::digit;
  };
  return is_one_of(joint, "-.") && (joins(before.begin - 1, before.begin - 2) || joins(after.end, after.end + 1)) &&
         is_syllable(before) && is_syllable(after);
}

}  // namespace chuviet
