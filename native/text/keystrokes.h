// Telex and VNI: what an input method would have made of one word's keys.
#pragma once

#include "text/word.h"

namespace chuviet {

enum class InputMethod : uint8_t { telex, vni };

struct Keyed {
  Word word;            // with the marks that were typed, which need not be all that a syllable has
  int liberties = 0;    // departures from the textbook order: a tone before the last letter, a late shape, a lone w
  int corrections = 0;  // marks that a later key replaced or removed
};

// Nothing unless `keys` are ASCII letters, digits or Telex's brackets, some of them make marks, and all the digits do.
std::optional<Keyed> press_keys(std::string_view keys, InputMethod method);

}  // namespace chuviet
