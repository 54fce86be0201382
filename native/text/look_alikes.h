// Letters of other alphabets that stand in for Vietnamese ones: Ɖà, ði, nǎm, and Cyrillic or Greek ones.
#pragma once

#include "text/word.h"

namespace chuviet {

enum class LookAlike : uint8_t {
  none,
  sure,
  caron,  // which Pinyin and Czech really write
};

// `none` unless the text has a look-alike, and spells a syllable or an abbreviation if each is read as its letter.
LookAlike read_look_alikes(std::string_view text, Word& word);

}  // namespace chuviet
