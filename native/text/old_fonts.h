// Vietnamese as it was written before Unicode. Each reader is false unless it can read all of `text`.
#pragma once

#include "text/word.h"

namespace chuviet {

// Text in these two fonts reaches Unicode as the Latin-1 characters of its bytes.
bool read_vni(std::string_view text, Word& word);    // Vieät
bool read_tcvn3(std::string_view text, Word& word);  // ViÖt

bool read_viqr(std::string_view text, Word& word);  // Vie^.t, by RFC 1456

}  // namespace chuviet
