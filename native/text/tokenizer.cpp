#include "text/tokenizer.h"

#include <algorithm>

#include "text/escapes.h"
#include "text/invisible.h"

namespace chuviet {
namespace {

constexpr char32_t kJoiner = 0x200D;

bool has_digit(std::string_view text) { return std::any_of(text.begin(), text.end(), is_ascii_digit); }
bool all_digits(std::string_view text) { return std::all_of(text.begin(), text.end(), is_ascii_digit); }

bool is_flag_letter(char32_t code) { return code >= 0x1F1E6 && code <= 0x1F1FF; }

bool extends_symbol(char32_t code) {
  const bool skin_tone = code >= 0x1F3FB && code <= 0x1F3FF;
  const bool flag_tag = code >= 0xE0020 && code <= 0xE007F;
  return skin_tone || flag_tag || code == kJoiner || char_class(code) == CharClass::mark;
}

// Makes the token reach to `end`, unless that is 0.
bool take(Token& token, TokenKind kind, size_t end) {
  if (!end) return false;
  token.kind = kind;
  token.end = end;
  return true;
}

}  // namespace

bool Tokenizer::next(Token& token) {
  if (!at_ && !visible_) hide_invisible();
  if (!read(token)) return false;
  if (visible_) {
    token.begin = visible_->typed_begin(token.begin);
    token.end = visible_->typed_end(token.end);
  }
  return true;
}

void Tokenizer::hide_invisible() {
  if (!has_invisible(text_)) return;
  auto visible = std::make_shared<const Visible>(text_);
  *this = Tokenizer(visible->text());
  visible_ = std::move(visible);
}

bool Tokenizer::read(Token& token) {
  CharClass first = CharClass::space;
  while (at_ < text_.size()) {
    size_t after = at_;
    const char32_t code = read_char(text_, after);
    first = is_ascii_letter(text_[at_]) ? CharClass::letter : char_class(code);
    if (code == kEscape && terminal_escape_end(text_, at_)) first = CharClass::symbol;
    if (first != CharClass::space) break;
    starts_line_ |= code == '\n' || code == '\r';
    at_ = after;
  }
  if (first == CharClass::space) return false;
  if (starts_line_) after_number_ = after_capital_ = false;

  token.begin = at_;
  token.starts_line = starts_line_;
  token.spacing = token.escaped = false;
  if (at_ == target_begin_) take(token, TokenKind::url, target_end_);
  else if (first != CharClass::letter && first != CharClass::digit) read_sign(token);
  else if (!read_plain_word(token)) read_alphanumeric(token);
  if (garbled_.covers(token.begin, token.end) && (token.kind == TokenKind::word || token.kind == TokenKind::code)) {
    token.kind = TokenKind::foreign;
  }

  at_ = token.end;
  starts_line_ = false;
  if (token.spacing) last_escape_end_ = at_;
  after_number_ = token.kind == TokenKind::number;
  after_capital_ = token.kind == TokenKind::word && token.word.letters[0].upper;
  return true;
}

// The common case in one pass: letters, then white space.
bool Tokenizer::read_plain_word(Token& token) const {
  Word& word = token.word;
  size_t at = at_;
  for (word.size = 0; at < text_.size() && word.size < Word::kMaxLetters; ++word.size) {
    const char c = text_[at];
    if (is_ascii_letter(c) && !(peek(at + 1) & 0x80)) {
      word.letters[word.size] = {static_cast<char>(c | 0x20), kPlain, kLevel, is_ascii_upper(c)};
      ++at;
    } else if (c == ' ' || !(word.letters[word.size] = read_letter(text_, at)).base) {
      break;
    }
  }
  token.kind = TokenKind::word;
  token.end = at;
  const char after = peek(at);
  return after == ' ' || after == ',' || ends_line(at) || (after == '.' && (peek(at + 1) == ' ' || ends_line(at + 1)));
}

void Tokenizer::read_alphanumeric(Token& token) {
  size_t end = run_end(at_);
  if (const size_t sign = is_one_of(peek(end), ".-+%@") ? addresses_.mailbox_end(at_) : 0) {
    // Without a domain, it is a login or a password.
    if (!take(token, TokenKind::email, addresses_.email_end(sign))) take(token, TokenKind::code, run_end(sign + 1));
    return;
  }
  if (take(token, TokenKind::url, addresses_.url_end(at_, end))) return;
  if (is_one_of(peek(end), "&%=\\") && read_escaped_word(token, end)) return;
  if (take(token, TokenKind::code, addresses_.relative_path_end(at_, end))) return;
  if (peek(end) == '-' && take(token, TokenKind::code, addresses_.slug_end(at_))) return;

  const std::string_view run = text_.substr(at_, end - at_);
  bool digits = has_digit(run);
  if (token.word.parse(run)) take(token, TokenKind::word, end);
  else if (all_digits(run)) take(token, TokenKind::number, end);
  else take(token, digits || run.find('_') != run.npos ? TokenKind::code : TokenKind::foreign, end);

  while (end < text_.size()) {
    size_t start = end;
    const char32_t joint = read_char(text_, start);
    if (!is_ascii_alnum(peek(start))) break;
    const std::string_view part = text_.substr(start, run_end(start) - start);
    const bool numeric = is_ascii_digit(text_[end - 1]) && is_ascii_digit(part[0]);
    if (numeric && joint < 0x80 && is_one_of(static_cast<char>(joint), ".,:/-")) {
      if (!all_digits(part)) token.kind = TokenKind::code;
    } else if (joint == '-' && hyphen_joins(token, digits, part)) {
      token.kind = TokenKind::code;
      digits = true;
    } else if ((joint == '\'' || joint == U'’') && !digits && part.size() <= 2) {
      // it's, don't, I'll. A longer part is a word of its own: H'Mông.
      Word clitic;
      if (!clitic.parse(part) || clitic.marked() || !is_ascii_letter(text_[end - 1])) break;
      token.kind = TokenKind::foreign;
    } else {
      break;
    }
    token.end = end = start + part.size();
  }
}

// A hyphen between letters and digits makes a code (F-16, 49X-AB), except in "5 nam-10 nam",
// "Ha Noi-2020" and "1-Nguoi".
bool Tokenizer::hyphen_joins(const Token& token, bool digits, std::string_view part) const {
  if (token.kind == TokenKind::word) {
    if (!has_digit(part) || token.word.marked()) return false;
    const bool in_phrase = after_number_ || (after_capital_ && token.word.size > 2);
    return !(in_phrase && token.word.could_be_syllable());
  }
  if (has_digit(part)) return true;
  Word word;
  if (!digits || !word.parse(part)) return digits;
  const bool short_capitals = word.letter_case() == Case::upper && word.size <= 3;
  return !word.marked() && (short_capitals || !word.could_be_syllable());
}

// A word with a letter that is spelled out at `at`, as in ch&agrave;o.
bool Tokenizer::read_escaped_word(Token& token, size_t at) const {
  size_t end = 0;
  while (const size_t letter = escaped_letter_end(text_, at)) end = at = run_end(letter);
  return token.escaped = take(token, TokenKind::foreign, end);
}

// Whatever a sign opens that is more than punctuation.
bool Tokenizer::read_notation(Token& token) {
  const char sign = text_[at_];
  if (sign == kEscape) return token.spacing = take(token, TokenKind::symbol, terminal_escape_end(text_, at_));
  const bool detached = at_ == last_escape_end_ || !is_word_byte(at_ - 1);
  if (is_one_of(sign, "/.\\") && detached && take(token, TokenKind::code, addresses_.rooted_path_end(at_))) return true;
  if (is_one_of(sign, "&%=\\") && read_escaped_word(token, at_)) return true;
  if (sign == '&') return take(token, TokenKind::code, entity_end(text_, at_));
  if (sign == '\\' && take(token, TokenKind::symbol, spacing_escape_end(text_, at_))) return token.spacing = true;
  if (is_one_of(sign, "<{[%$@#*") && take(token, TokenKind::code, markup_.end(at_))) return true;
  if (is_one_of(sign, "#\\_") && is_ascii_letter(peek(at_ + 1))) {
    return take(token, TokenKind::code, std::max(run_end(at_ + 1), addresses_.slug_end(at_ + 1)));
  }
  if (peek(at_ - 1) == ']' && (sign == '(' || has(at_, ": "))) {
    const size_t target = at_ + (sign == '(' ? 1 : 2);
    target_end_ = sign == '(' ? addresses_.link_target_end(target) : addresses_.link_definition_end(target);
    if (target_end_) target_begin_ = target;
  }
  return false;
}

void Tokenizer::read_sign(Token& token) {
  const char sign = text_[at_];
  if (sign != ',' && read_notation(token)) return;

  size_t end = at_;
  char32_t last = read_char(text_, end);
  token.kind = char_class(last) == CharClass::punctuation ? TokenKind::punctuation : TokenKind::symbol;
  bool flag_open = is_flag_letter(last);
  for (size_t next = end; next < text_.size(); end = next) {
    const char32_t code = read_char(text_, next);
    const bool repeats = code == last && is_one_of(sign, ".!?-");
    const bool joined = last == kJoiner && char_class(code) == CharClass::symbol;
    if (!repeats && !joined && !extends_symbol(code) && !(flag_open && is_flag_letter(code))) break;
    flag_open = false;
    last = code;
  }
  token.end = end;
}

}  // namespace chuviet
