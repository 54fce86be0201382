// Characters: UTF-8, their classes, and Vietnamese letters as base + shape + tone.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace chuviet {

enum class CharClass : uint8_t { letter, mark, digit, space, punctuation, symbol };
enum Shape : uint8_t { kPlain, kCircumflex, kBreve, kHorn, kStroke };
enum Tone : uint8_t { kLevel, kGrave, kAcute, kHook, kTilde, kDot };

struct Letter {
  char base = 0;  // lower-case ASCII; 0 if the character is not of the Vietnamese alphabet
  uint8_t shape = kPlain;
  uint8_t tone = kLevel;
  bool upper = false;

  bool marked() const { return shape || tone; }
  bool vowel() const {
    return base == 'a' || base == 'e' || base == 'i' || base == 'o' || base == 'u' || base == 'y';
  }
};

inline bool is_ascii_lower(char c) { return c >= 'a' && c <= 'z'; }
inline bool is_ascii_upper(char c) { return c >= 'A' && c <= 'Z'; }
inline bool is_ascii_letter(char c) { return is_ascii_lower(c) || is_ascii_upper(c); }
inline bool is_ascii_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_alnum(char c) { return is_ascii_letter(c) || is_ascii_digit(c); }
inline bool is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

// Decodes the character at `at` and steps past it. Malformed bytes give some value, in bounds.
inline char32_t read_char(std::string_view text, size_t& at) {
  const auto lead = static_cast<unsigned char>(text[at++]);
  if (lead < 0xC0) return lead;
  int rest = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  char32_t code = lead & (0x3F >> rest);
  for (; rest && at < text.size() && is_continuation(text[at]); --rest) {
    code = code << 6 | (text[at++] & 0x3F);
  }
  return code;
}

inline size_t count_chars(std::string_view text) {
  size_t count = 0;
  for (char byte : text) count += !is_continuation(byte);
  return count;
}

CharClass char_class(char32_t code);

// The byte that a code page shows as this character, or 0. Page 0 is Windows-1252 and Latin-1.
constexpr size_t kCodePageCount = 4;
uint8_t byte_in(size_t page, char32_t code);

// Reads one Vietnamese letter, composed or not. Where there is none, base is 0 and `at` stays.
Letter read_letter(std::string_view text, size_t& at);

void append_letter(std::string& out, Letter letter, bool decomposed = false);

// Removes Vietnamese marks and leaves every other character as it is.
std::string strip_marks(std::string_view text);

}  // namespace chuviet
