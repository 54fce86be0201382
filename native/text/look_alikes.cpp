#include "text/look_alikes.h"

#include "text/irregular.h"

namespace chuviet {
namespace {

// Latin, then Cyrillic, then Greek.
constexpr std::u32string_view kShown =
    U"\u0189\u00F0\u0256\u0202\u0203\u0206\u0207\u020E\u020F\u01CD\u01CE"
    U"\u0430\u0435\u0456\u043E\u0440\u0441\u0443\u0445\u0455\u04BB\u04D1\u0450"
    U"\u0410\u0412\u0415\u0406\u041A\u041C\u041D\u041E\u0420\u0421\u0422\u0425\u0405\u04D0\u0400"
    U"\u03BF\u03BD\u0391\u0392\u0395\u0397\u0399\u039A\u039C\u039D\u039F\u03A1\u03A4\u03A5\u03A7";
constexpr std::u32string_view kMeant =
    U"ĐđđÂâÊêÔôĂă"
    U"aeiopcyxshăè"
    U"ABEIKMHOPCTXSĂÈ"
    U"ovABEHIKMNOPTYX";
static_assert(kShown.size() == kMeant.size());

constexpr char32_t kFirstOtherScript = 0x370;

}  // namespace

LookAlike read_look_alikes(std::string_view text, Word& word) {
  if (text.size() > size_t{Word::kMaxLetters}) return LookAlike::none;
  std::string letters;
  LookAlike found = LookAlike::none;
  bool any_latin = false;
  for (size_t at = 0, next = 0; next < text.size(); at = next) {
    const char32_t code = read_char(text, next);
    const size_t index = code < 0x80 ? kShown.npos : kShown.find(code);
    any_latin |= char_class(code) == CharClass::letter && (index == kShown.npos || code < kFirstOtherScript);
    if (index == kShown.npos) {
      letters += text.substr(at, next - at);
      continue;
    }
    if (found != LookAlike::caron) found = code == 0x1CD || code == 0x1CE ? LookAlike::caron : LookAlike::sure;
    const char32_t meant = kMeant[index];
    if (meant >= 0x80) letters += static_cast<char>(0xC0 | meant >> 6);
    letters += static_cast<char>(meant < 0x80 ? meant : 0x80 | (meant & 0x3F));
  }
  if (found == LookAlike::none || !any_latin || !word.parse(letters)) return LookAlike::none;
  Word paired = word;
  pair_horns(paired);
  const bool is_name = word.letters[0].shape == kStroke && is_irregular_syllable(word);
  return paired.syllable() || is_name || is_abbreviation(word) ? found : LookAlike::none;
}

}  // namespace chuviet
