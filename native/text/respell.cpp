#include "text/respell.h"

#include <algorithm>

#include "text/tokenizer.h"

namespace chuviet {
namespace {

// Whether European languages have all of its letters: à, é, õ and ê, but not ạ, ế or ư.
bool has_european_letters(const Word& word) {
  return std::all_of(word.letters, word.letters + word.size, [](Letter letter) {
    if (letter.shape) return letter.shape == kCircumflex && !letter.tone;
    return letter.tone <= kAcute || (letter.tone == kTilde && (letter.base == 'a' || letter.base == 'o'));
  });
}

bool is_vietnamese(const Token* token) {
  return token && token->kind == TokenKind::word && !has_european_letters(token->word);
}

bool is_foreign(const Token* token) {
  if (!token || token->kind != TokenKind::word) return token && token->kind == TokenKind::foreign;
  return has_european_letters(token->word) && !token->word.could_be_syllable();
}

// Whether a word that spells a syllable, once its accent is moved, is rather another language's.
bool only_looks_vietnamese(std::string_view text, const Word& word, const Syllable& parts, const Token* before,
                           const Token* after) {
  const auto marks = std::count_if(word.letters, word.letters + word.size, [](Letter letter) { return letter.marked(); });
  if (marks > 1 || !has_european_letters(word)) return false;
  const auto starts_with = [&](std::initializer_list<std::string_view> onsets) {
    return std::find(onsets.begin(), onsets.end(), parts.onset) != onsets.end();
  };
  // No native word starts with p, or has oe after these consonants: più, Noé.
  if (parts.onset == "p" || (parts.nucleus == "oe" && starts_with({"b", "m", "n", "ph", "r", "v"}))) return true;
  // Hoà, thuý and khoé are Vietnamese in any company.
  if (parts.nucleus == "oa" || parts.nucleus == "uy" || starts_with({"kh", "ng", "ngh", "nh"})) return false;
  const auto in_name = [&](const Token* other) {
    return is_foreign(other) && word.letter_case() == Case::title && is_ascii_upper(text[other->begin]);
  };
  if (in_name(before) || in_name(after)) return true;
  return (is_foreign(before) || is_foreign(after)) && !is_vietnamese(before) && !is_vietnamese(after);
}

// Icelandic's own Ð is never first, as in GUÐRÚN. A Vietnamese Đ is first, or in an abbreviation.
bool has_real_eth(std::string_view text, const Word& word) {
  const size_t eth = text.find("Ð");
  const auto vowels = std::count_if(word.letters, word.letters + word.size, [](Letter letter) { return letter.vowel(); });
  return eth && eth != text.npos && word.size > 3 && vowels > 1 && word.letter_case() == Case::upper;
}

}  // namespace

std::string respell(std::string_view text, TonePlacement placement) {
  std::string out;
  out.reserve(text.size());
  size_t copied = 0;
  Token ring[3];
  Tokenizer tokenizer(text);
  Token *before = &ring[0], *token = &ring[1], *after = &ring[2];
  for (bool more = tokenizer.next(*token); more; std::swap(before, token), std::swap(token, after)) {
    more = tokenizer.next(*after);
    if (token->kind != TokenKind::word || !token->word.marked()) continue;
    const Word& typed = token->word;
    Word placed = typed;
    placed.place_tone(placement);
    const auto parts = placed.tone_position() != typed.tone_position() ? placed.syllable() : std::nullopt;
    const bool moves = parts && !only_looks_vietnamese(text, typed, *parts, token->starts_line ? nullptr : before,
                                                       more && !after->starts_line ? after : nullptr);
    if (!moves && (token->in(text).find("Ð") == text.npos || has_real_eth(token->in(text), typed))) continue;
    out.append(text, copied, token->begin - copied);
    (moves ? placed : typed).append_to(out);
    copied = token->end;
  }
  return out.append(text, copied);
}

}  // namespace chuviet
