// One spelling for each Vietnamese word.
#pragma once

#include "text/word.h"

namespace chuviet {

// Rewrites Ð as Đ and puts each syllable's tone in its place. Foreign words stay. Expects NFC.
// With `slips`, it also mends other look-alikes and a half-horned ươ, and reads words that are joined by _.
std::string respell(std::string_view text, TonePlacement placement, bool slips);

}  // namespace chuviet
