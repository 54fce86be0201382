#include "text/old_fonts.h"

#include <array>

namespace chuviet {
namespace {

using Latin1Table = std::array<Letter, 256>;

// Each character of `typed` stands for the letter at the same place in `meant`.
Latin1Table table_of(std::string_view typed, std::string_view meant) {
  Latin1Table table{};
  for (size_t from = 0, to = 0; from < typed.size();) table[read_char(typed, from)] = read_letter(meant, to);
  return table;
}

bool push(Word& word, Letter letter) {
  if (!letter.base || word.size == Word::kMaxLetters) return false;
  word.letters[word.size++] = letter;
  return true;
}

Letter ascii_letter(char32_t code) {
  const char c = static_cast<char>(code);
  return is_ascii_letter(c) ? Letter{static_cast<char>(c | 0x20), kPlain, kLevel, is_ascii_upper(c)} : Letter{};
}

// Puts the marks of `sign` on the word's last letter, if that is a vowel that takes them.
bool add_marks(Word& word, Letter sign) {
  if (!word.size) return false;
  Letter& last = word.letters[word.size - 1];
  constexpr std::string_view kShaped[] = {"aeiouy", "aeo", "a", "ou"};
  if (last.tone || (sign.shape && last.shape) || kShaped[sign.shape].find(last.base) == kShaped->npos) return false;
  last.shape |= sign.shape;
  last.tone = sign.tone;
  return true;
}

}  // namespace

bool read_vni(std::string_view text, Word& word) {
  static const Latin1Table letters = table_of("ôöñíìæóòî", "ơưđíìỉĩịỵ");
  static const Latin1Table signs = table_of("ùøûõïâáàåãäêéèúüë", "áàảãạâấầẩẫậăắằẳẵặ");
  word.size = 0;
  for (size_t at = 0; at < text.size();) {
    const char32_t code = read_char(text, at), lower = code | 0x20;
    if (code > 0xFF) return false;
    Letter letter = code < 0x80 ? ascii_letter(code) : letters[lower];
    letter.upper = code != lower;
    const bool after_i = word.size && word.letters[word.size - 1].base == 'i';  // whose tones are letters
    if (!(signs[lower].base ? !after_i && add_marks(word, signs[lower]) : push(word, letter))) return false;
  }
  return true;
}

bool read_tcvn3(std::string_view text, Word& word) {
  static const Latin1Table letters =
      table_of("¡¢£¤¥¦§¨©ª«¬\xC2\xAD®µ¶·¸¹»¼½¾ÆÇÈÉÊËÌÎÏÐÑÒÓÔÕÖ×ØÜÝÞßáâãäåæçèéêëìíîïñòóôõö÷øùúûüýþ",
               "ĂÂÊÔƠƯĐăâêôơưđàảãáạằẳẵắặầẩẫấậèẻẽéẹềểễếệìỉĩíịòỏõóọồổỗốộờởỡớợùủũúụừửữứựỳỷỹýỵ");
  word.size = 0;
  for (size_t at = 0; at < text.size();) {
    const char32_t code = read_char(text, at);
    if (code > 0xFF || !push(word, code < 0x80 ? ascii_letter(code) : letters[code])) return false;
  }
  return true;
}

bool read_viqr(std::string_view text, Word& word) {
  static const Latin1Table signs = table_of("^(+'`?~.", "âăơáàảãạ");
  word.size = 0;
  for (const char c : text) {
    if (c & 0x80) return false;
    if (word.size == 1 && word.letters[0].base == 'd' && (c | 0x20) == 'd') word.letters[0].shape = kStroke;
    else if (!(signs[c].base ? add_marks(word, signs[c]) : push(word, ascii_letter(c)))) return false;
  }
  return true;
}

}  // namespace chuviet
