#include "text/escapes.h"

#include <charconv>

#include "text/scan.h"
#include "text/word.h"

namespace chuviet {
namespace {

constexpr size_t kMaxEntity = 32, kMaxTerminalEscape = 64;

char peek(std::string_view text, size_t at) { return at < text.size() ? text[at] : '\0'; }

// 0 unless all of `digits` is a number.
char32_t number(std::string_view digits, int base) {
  uint32_t value = 0;
  const char* end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, value, base).ptr == end ? value : 0;
}

char32_t hex_after(std::string_view text, size_t at, std::string_view prefix, size_t digits) {
  if (at + prefix.size() + digits > text.size() || text.substr(at, prefix.size()) != prefix) return 0;
  return number(text.substr(at + prefix.size(), digits), 16);
}

bool is_letter(char32_t code) { return char_class(code) <= CharClass::mark; }

// HTML names a letter by its base and its accent.
bool names_letter(std::string_view name) {
  if (name[0] == '#') return is_letter((name[1] | 0x20) == 'x' ? number(name.substr(2), 16) : number(name.substr(1), 10));
  for (std::string_view accent : {"grave", "acute", "circ", "tilde", "breve", "strok", "uml", "ring", "cedil", "slash",
                                  "caron", "ogon", "macr", "dblac"}) {
    if (name.substr(1) == accent) return true;
  }
  return name == "ETH" || name == "eth" || (name.size() == 5 && name.substr(2) == "lig");
}

size_t letter_entity_end(std::string_view text, size_t at) {
  if (text.substr(at, 5) == "&amp;") at += 4;  // escaped twice
  const size_t end = entity_end(text, at);
  return end && names_letter(text.substr(at + 1, end - at - 2)) ? end : 0;
}

// The bytes of one letter's UTF-8, each in hexadecimal after `prefix`.
size_t letter_bytes_end(std::string_view text, size_t at, std::string_view prefix) {
  const char32_t lead = hex_after(text, at, prefix, 2);
  if (lead < 0xC3 || lead > 0xEF) return 0;
  const size_t size = lead < 0xE0 ? 2 : 3, step = prefix.size() + 2;
  char bytes[3] = {static_cast<char>(lead)};
  for (size_t i = 1; i < size; ++i) {
    bytes[i] = static_cast<char>(hex_after(text, at + i * step, prefix, 2));
    if (!is_continuation(bytes[i])) return 0;
  }
  size_t first = 0;
  return is_letter(read_char({bytes, size}, first)) ? at + size * step : 0;
}

bool could_start_with_syllable(std::string_view text, size_t at) {
  Word word;
  while (at < text.size() && word.size < Word::kMaxLetters && (word.letters[word.size] = read_letter(text, at)).base) {
    ++word.size;
  }
  return word.could_be_syllable();
}

}  // namespace

size_t terminal_escape_end(std::string_view text, size_t at) {
  if (!is_one_of(peek(text, at + 1), "[(")) return 0;
  size_t end = at + 2;
  while (end < at + kMaxTerminalEscape && peek(text, end) >= '0' && peek(text, end) <= '?') ++end;
  return peek(text, end) >= '@' && peek(text, end) <= '~' ? end + 1 : 0;
}

size_t spacing_escape_end(std::string_view text, size_t at) {
  const char name = peek(text, at + 1);
  if (!is_one_of(name, "nrt")) return 0;
  const size_t end = at + 2;
  size_t next = end;
  const Letter first = end < text.size() ? read_letter(text, next) : Letter{};
  if (!first.base || first.upper) return end;
  if (name == 'r' || !could_start_with_syllable(text, end)) return 0;  // \rho, \newline
  // \tan, \nu and \thang are words with their first letter too. Before a consonant, \n is far commoner.
  return (name == 'n' && !first.vowel()) || !could_start_with_syllable(text, at + 1) ? end : 0;
}

size_t entity_end(std::string_view text, size_t at) {
  const size_t name = at + 1 + (peek(text, at + 1) == '#');
  size_t end = name;
  while (end < at + kMaxEntity && is_ascii_alnum(peek(text, end))) ++end;
  return end > name && peek(text, end) == ';' ? end + 1 : 0;
}

size_t escaped_letter_end(std::string_view text, size_t at) {
  switch (peek(text, at)) {
    case '&':
      return letter_entity_end(text, at);
    case '%':
      return letter_bytes_end(text, at, "%");
    case '=':
      return letter_bytes_end(text, at, "=");
    case '\\':
      if (is_letter(hex_after(text, at, "\\u", 4))) return at + 6;
      if (is_letter(hex_after(text, at, "\\U", 8))) return at + 10;
      if (const size_t end = letter_bytes_end(text, at, "\\x")) return end;
      return is_letter(hex_after(text, at, "\\x", 2)) ? at + 4 : 0;
    default:
      return 0;
  }
}

}  // namespace chuviet
