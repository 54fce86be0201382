// Tokens that keep their place in the text. Only a `word` token may ever be given marks.
#pragma once

#include <string_view>

#include "text/word.h"

namespace chuviet {

enum class TokenKind : uint8_t {
  word,     // letters of the Vietnamese alphabet, or plain ASCII ones
  foreign,  // any other run of letters
  number,
  code,  // F-16, 100k, snake_case, #tag, /usr/bin, <b>
  url,
  email,
  punctuation,
  symbol,  // emoji and a terminal's escape codes too, a whole sequence at a time
};

constexpr char kEscape = 0x1B;

struct Token {
  size_t begin = 0, end = 0;  // bytes
  TokenKind kind = TokenKind::symbol;
  bool starts_line = false;
  Word word;  // set for a word token

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

class Tokenizer {
 public:
  explicit Tokenizer(std::string_view text) : text_(text) {}

  // False at the end of the text.
  bool next(Token& token);

 private:
  char peek(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  bool read_plain_word(Token& token) const;
  void read_alphanumeric(Token& token);
  void read_sign(Token& token) const;

  size_t run_end(size_t at) const;
  size_t link_end(size_t at) const;
  size_t host_end(size_t at, bool any_suffix) const;
  size_t email_end(size_t at) const;
  size_t markup_end(size_t at) const;
  size_t path_end(size_t at) const;
  size_t slug_path_end(size_t at) const;
  size_t placeholder_end(size_t at) const;
  size_t escape_end(size_t at) const;
  bool hyphen_joins(const Token& token, bool has_digit, std::string_view part) const;

  std::string_view text_;
  size_t at_ = 0;
  bool starts_line_ = true;
  bool after_number_ = false;
  bool after_capital_ = false;
  size_t last_escape_end_ = 0;
};

// Rewrites Ð as Đ and puts each syllable's tone in its place. Expects NFC.
std::string respell(std::string_view text, TonePlacement placement);

}  // namespace chuviet
