#include "text/keystrokes.h"

#include <algorithm>

#include "text/irregular.h"
#include "text/scan.h"

namespace chuviet {
namespace {

struct Shaping {
  int place = -1;
  Shape shape = kPlain;
};

char base_at(const Word& word, int place) { return place >= 0 && place < word.size ? word.letters[place].base : 0; }

Letter* first_vowel(Word& word) {
  Letter* found = std::find_if(word.letters, word.letters + word.size, [](Letter letter) { return letter.vowel(); });
  return found < word.letters + word.size ? found : nullptr;
}

// The letter that a key would shape, of those typed so far.
Shaping shaping(const Word& word, char key, InputMethod method) {
  const auto first = [&](Shape shape, auto fits) {
    for (int i = 0; i < word.size; ++i) {
      if (fits(base_at(word, i - 1), base_at(word, i), base_at(word, i + 1))) return Shaping{i, shape};
    }
    return Shaping{};
  };
  const auto is_a = [](char, char letter, char) { return letter == 'a'; };
  // The u of qu takes no mark, and the o of oa none either. In uo, the u follows the o.
  const auto takes_horn = [](char before, char letter, char after) {
    return letter == 'u' ? before != 'q' && after != 'o' : letter == 'o' && after != 'a';
  };
  const bool telex = method == InputMethod::telex;
  if (key == (telex ? 'd' : '9')) {
    if (base_at(word, word.size - 1) == 'd') return {word.size - 1, kStroke};  // as in SDDT
    const bool late = word.size > 1 && word.letters[1].vowel();  // or else the d of DDKKD is a letter
    return base_at(word, 0) == 'd' && (late || !telex) ? Shaping{0, kStroke} : Shaping{};
  }
  if (telex && key == 'w') {
    const Shaping horn = first(kHorn, takes_horn);
    return horn.place >= 0 ? horn : first(kBreve, is_a);
  }
  if (!telex && key == '7') return first(kHorn, takes_horn);
  if (!telex && key == '8') return first(kBreve, is_a);
  return first(kCircumflex, [&](char, char letter, char after) {
    if (letter != 'a' && letter != 'e' && letter != 'o') return false;
    if (!telex) return key == '6';
    return key == letter && !(letter == 'o' && (after == 'a' || after == 'e'));  // ngoao and ngoeo have two of their own
  });
}

bool is_key(char c, InputMethod method) {
  return is_ascii_alnum(c) || (method == InputMethod::telex && is_one_of(c, "[]{}"));
}

}  // namespace

std::optional<Keyed> press_keys(std::string_view keys, InputMethod method) {
  if (keys.size() > size_t{Word::kMaxLetters}) return {};
  const bool capitals = std::count_if(keys.begin(), keys.end(), is_ascii_upper) > 1 &&
                        std::none_of(keys.begin(), keys.end(), is_ascii_lower);
  const std::string_view tone_keys = method == InputMethod::telex ? "zfsrxj" : "021345";  // in the order of Tone
  Keyed keyed;
  Word& word = keyed.word;
  size_t tone = kLevel;
  int toned_at = 0;
  for (const char typed : keys) {
    if (!is_key(typed, method)) return {};
    if (!is_ascii_alnum(typed)) {
      word.letters[word.size++] = {is_one_of(typed, "[{") ? 'o' : 'u', kHorn, kLevel, capitals || is_one_of(typed, "{}")};
      continue;
    }
    const char key = char(typed | 0x20);
    Letter letter{key, kPlain, kLevel, is_ascii_upper(typed)};
    if (const size_t new_tone = tone_keys.find(key); new_tone != keys.npos && first_vowel(word)) {
      if (new_tone == tone) return {};  // a doubled key types itself, and no syllable has it after a vowel
      keyed.corrections += tone != kLevel;
      tone = new_tone;
      toned_at = word.size;
      continue;
    }
    if (const auto [place, shape] = shaping(word, key, method); place >= 0) {
      uint8_t& present = word.letters[place].shape;
      if (present != shape) {
        keyed.corrections += present != kPlain;
        keyed.liberties += place < word.size - 1;
        present = shape;
        continue;
      }
      if (shape == kStroke && place > 1 && base_at(word, place - 1) == 'd' && !word.letters[place - 1].shape) {
        word.letters[place - 1].shape = kStroke;  // the fourth d of VPDDKDDDD
        continue;
      }
      present = kPlain;  // xooong is the way to xoong
      if (shape == kStroke && place && method == InputMethod::telex) letter.shape = kStroke;  // the third of GDDDT
    } else if (key == 'w' && method == InputMethod::telex) {
      letter.base = 'u';
      letter.shape = kHorn;
      ++keyed.liberties;
    }
    if (is_ascii_digit(key)) return {};
    word.letters[word.size++] = letter;
  }
  if (size_t(word.size) == keys.size() && !word.marked()) return {};
  keyed.liberties += toned_at && toned_at < word.size;
  pair_horns(word);
  if (tone) first_vowel(word)->tone = static_cast<uint8_t>(tone);
  if (word.syllable() || is_irregular_syllable(word)) word.place_tone(TonePlacement::traditional);
  return keyed;
}

}  // namespace chuviet
