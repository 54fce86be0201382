// A word in the Vietnamese alphabet: its letters, its structure as a syllable, its tone's place.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "text/letters.h"

namespace chuviet {

enum class Case : uint8_t { lower, title, upper, mixed };
enum class TonePlacement : uint8_t { traditional, modern };  // hòa, hoà

struct Syllable {
  std::string onset, nucleus, coda;  // lower case, without the tone
  uint8_t tone;
};

struct Word {
  static constexpr int kMaxLetters = 24;

  int size = 0;
  Letter letters[kMaxLetters];

  // False if `text` is empty, too long or holds anything but Vietnamese letters.
  bool parse(std::string_view text);

  bool marked() const;
  Case letter_case() const;
  std::string bare() const;
  void append_to(std::string& out) const;

  // The position of the tone, or -1 unless the word has exactly one.
  int tone_position() const;
  // Moves the tone of a word with one run of vowels to where spelling wants it.
  void place_tone(TonePlacement placement);
  // Lower case with the traditional tone placement: the one spelling that models see.
  void fold();

  std::optional<Syllable> syllable() const;
  // Whether it is a syllable with its tone in place, in either style.
  bool well_spelled() const;
  // Whether some marks would make this word a syllable.
  bool could_be_syllable() const;
};

}  // namespace chuviet
