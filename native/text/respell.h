// One spelling for each Vietnamese word.
#pragma once

#include "text/word.h"

namespace chuviet {

// Rewrites Ð as Đ and puts each syllable's tone in its place. Foreign words stay. Expects NFC.
std::string respell(std::string_view text, TonePlacement placement);

}  // namespace chuviet
