#include "text/tokenizer.h"

#include <algorithm>

namespace chuviet {
namespace {

// Look-ahead limits keep the cost linear. They exceed what the standards allow or people type.
constexpr size_t kMaxMailbox = 64, kMaxHost = 255, kMaxTag = 400, kMaxEntity = 10, kMaxEscape = 64;

constexpr char32_t kJoiner = 0x200D;

bool is_one_of(char c, std::string_view set) { return c && set.find(c) != set.npos; }

bool has_digit(std::string_view text) { return std::any_of(text.begin(), text.end(), is_ascii_digit); }
bool all_digits(std::string_view text) { return std::all_of(text.begin(), text.end(), is_ascii_digit); }

// Top-level domains and file types. Those that are also Vietnamese words (.ai, .co, .me) count
// only before a path, because a full stop often has no space after it.
bool is_known_suffix(std::string_view label) {
  constexpr std::string_view kSuffixes =
      " com net org vn edu gov info biz io dev app xyz tv fm us uk jp kr cn fr ru eu sg asia online"
      " shop site store tech blog html htm php aspx txt pdf doc docx xls xlsx ppt pptx csv tsv json"
      " xml md py js css cpp java exe apk zip rar gz png jpg jpeg gif svg mp3 mp4 wav ";
  std::string needle = " ";
  for (char c : label) needle += is_ascii_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
  const bool title_case = label.size() > 1 && is_ascii_upper(label[0]) && is_ascii_lower(label[1]);
  return !title_case && kSuffixes.find(needle + ' ') != kSuffixes.npos;
}

bool is_flag_letter(char32_t code) { return code >= 0x1F1E6 && code <= 0x1F1FF; }

bool extends_symbol(char32_t code) {
  const bool skin_tone = code >= 0x1F3FB && code <= 0x1F3FF;
  const bool flag_tag = code >= 0xE0020 && code <= 0xE007F;
  return skin_tone || flag_tag || code == kJoiner || char_class(code) == CharClass::mark;
}

}  // namespace

bool Tokenizer::next(Token& token) {
  CharClass first = CharClass::space;
  while (at_ < text_.size()) {
    size_t after = at_;
    const char32_t code = read_char(text_, after);
    first = is_ascii_letter(text_[at_]) ? CharClass::letter : char_class(code);
    if (code == kEscape && escape_end(at_)) first = CharClass::symbol;
    if (first != CharClass::space) break;
    starts_line_ |= code == '\n' || code == '\r';
    at_ = after;
  }
  if (first == CharClass::space) return false;
  if (starts_line_) after_number_ = after_capital_ = false;

  token.begin = at_;
  token.starts_line = starts_line_;
  if (first != CharClass::letter && first != CharClass::digit) read_sign(token);
  else if (!read_plain_word(token)) read_alphanumeric(token);

  at_ = token.end;
  starts_line_ = false;
  if (text_[token.begin] == kEscape) last_escape_end_ = at_;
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
  return at == text_.size() || after == ' ' || after == '\n' || after == ',' || after == '\r';
}

void Tokenizer::read_alphanumeric(Token& token) {
  const auto finish = [&](TokenKind kind, size_t end) {
    token.kind = kind;
    token.end = end;
  };
  size_t end = run_end(at_);
  if (text_.compare(end, 3, "://") == 0 || (peek(end) == ':' && peek(end + 1) == '\\')) {
    return finish(TokenKind::url, link_end(end));
  }
  if (is_one_of(peek(end), ".-+%@")) {
    if (const size_t address_end = email_end(at_)) return finish(TokenKind::email, address_end);
    const bool www = text_.compare(at_, 4, "www.") == 0 || text_.compare(at_, 4, "WWW.") == 0;
    if (const size_t host = host_end(at_, www)) {
      const bool continues = is_one_of(peek(host), "/?#:") && link_end(host) > host + 1;
      return finish(TokenKind::url, continues ? link_end(host) : host);
    }
  }
  if (const size_t path = path_end(end); path && host_end(text_.rfind('/', path - 1) + 1, false)) {
    return finish(TokenKind::code, path);  // a relative path that ends in a file's name
  }

  if (const size_t slug = is_one_of(peek(end), "/-") ? slug_path_end(at_) : 0) return finish(TokenKind::code, slug);

  const std::string_view run = text_.substr(at_, end - at_);
  bool digits = has_digit(run);
  if (token.word.parse(run)) finish(TokenKind::word, end);
  else if (all_digits(run)) finish(TokenKind::number, end);
  else finish(digits || run.find('_') != run.npos ? TokenKind::code : TokenKind::foreign, end);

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

void Tokenizer::read_sign(Token& token) const {
  const char sign = text_[at_];
  if (sign == kEscape) {
    token.kind = TokenKind::symbol;
    token.end = escape_end(at_);
    return;
  }
  const bool at_start = at_ == last_escape_end_;  // which begins as 0
  const bool detached = at_start || (!is_ascii_alnum(text_[at_ - 1]) && !(text_[at_ - 1] & 0x80));
  size_t code_end = 0;
  if (sign == '<' || sign == '&') {
    code_end = markup_end(at_);
  } else if (is_one_of(sign, "@#$\\_") && is_ascii_letter(peek(at_ + 1))) {
    code_end = run_end(at_ + 1);
    while (sign == '@' && peek(code_end) == '.' && is_ascii_alnum(peek(code_end + 1))) {
      code_end = run_end(code_end + 1);
    }
  } else if (sign == '{' || sign == '%') {
    code_end = placeholder_end(at_);
  } else if (sign == '/' && detached) {
    code_end = path_end(at_);
    if (code_end && text_.rfind('/', code_end - 1) == at_) code_end = 0;  // "50k /nguoi"
  }
  if (code_end) {
    token.kind = TokenKind::code;
    token.end = code_end;
    return;
  }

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

size_t Tokenizer::run_end(size_t at) const {
  for (size_t next = at; next < text_.size(); at = next) {
    const char32_t code = read_char(text_, next);
    if (code != '_' && char_class(code) > CharClass::digit) break;
  }
  return at;
}

// To the next space, quote or emoji, less the punctuation of the sentence around the link.
size_t Tokenizer::link_end(size_t at) const {
  size_t end = at;
  for (ptrdiff_t open = 0; at < text_.size();) {
    const char byte = text_[at];
    const CharClass kind = char_class(read_char(text_, at));
    if (kind == CharClass::space || is_one_of(byte, "\"<>")) break;
    if ((byte & 0x80) && kind > CharClass::digit) break;
    if (!is_one_of(byte, ".,;:!?)]}'") || (byte == ')' && open > 0)) end = at;
    open += (byte == '(') - (byte == ')');
  }
  return end;
}

// The end of a host or file name that starts at `at`, or 0.
size_t Tokenizer::host_end(size_t at, bool any_suffix) const {
  const size_t limit = at + kMaxHost;
  size_t end = 0;
  for (bool first = true; at < limit && is_ascii_alnum(peek(at)); first = false) {
    const size_t start = at;
    while (at < limit && (is_ascii_alnum(peek(at)) || is_one_of(peek(at), "-_"))) ++at;
    size_t next = at;
    if (at < text_.size() && read_letter(text_, next).base) break;
    if (at < text_.size() && char_class(read_char(text_, next)) == CharClass::mark) break;
    const std::string_view label = text_.substr(start, at - start);
    const bool before_path = peek(at) == '/' && label.size() == 2 && is_ascii_lower(label[0]);
    if (!first && (any_suffix || before_path || is_known_suffix(label))) end = at;
    if (peek(at++) != '.') break;
  }
  return end;
}

size_t Tokenizer::email_end(size_t at) const {
  const size_t limit = at + kMaxMailbox;
  while (at < limit && (is_ascii_alnum(peek(at)) || is_one_of(peek(at), "._-+%"))) ++at;
  return peek(at) == '@' ? host_end(at + 1, true) : 0;
}

// <b>, </p>, <a href="…"> and &amp;. "a <b va c> d" is text: attributes need an equals sign.
size_t Tokenizer::markup_end(size_t at) const {
  const bool entity = text_[at] == '&';
  size_t end = at + 1 + (peek(at + 1) == (entity ? '#' : '/'));
  if (!(entity ? is_ascii_alnum : is_ascii_letter)(peek(end))) return 0;
  while (end < at + kMaxEntity * 2 && is_ascii_alnum(peek(end))) ++end;
  if (entity) return peek(end) == ';' && end <= at + kMaxEntity ? end + 1 : 0;
  bool attributes = false, words = false;
  for (; end < at + kMaxTag && !is_one_of(peek(end), "<>\r\n") && peek(end); ++end) {
    attributes |= text_[end] == '=';
    words |= !is_one_of(text_[end], " /");
  }
  return peek(end) == '>' && (attributes || !words) ? end + 1 : 0;
}

// The end of "/a/b.c" from its first slash, or 0.
size_t Tokenizer::path_end(size_t at) const {
  if (peek(at) != '/') return 0;
  size_t end = 0;
  for (const size_t limit = at + kMaxHost; at < limit; ++at) {
    if (is_ascii_alnum(peek(at))) end = at + 1;
    else if (!is_one_of(peek(at), "/._-")) break;
  }
  return end && run_end(end) == end ? end : 0;
}

// The end of "tai-lieu/bao-cao", or 0. Prose joins words with slashes or with hyphens, but not with both.
size_t Tokenizer::slug_path_end(size_t at) const {
  bool slash = false, hyphen = false;
  for (const size_t limit = at + kMaxHost; at < limit; ++at) {
    if (is_one_of(peek(at), "/-") && is_ascii_lower(peek(at + 1))) (peek(at) == '/' ? slash : hyphen) = true;
    else if (!is_ascii_lower(peek(at))) break;
  }
  return slash && hyphen && run_end(at) == at ? at : 0;
}

// The end of "{name}" or "%(name)s", or 0.
size_t Tokenizer::placeholder_end(size_t at) const {
  const bool braces = text_[at] == '{';
  if (!braces && peek(++at) != '(') return 0;
  size_t end = at + 1;
  while (end < at + kMaxMailbox && (is_ascii_alnum(peek(end)) || peek(end) == '_')) ++end;
  if (end == at + 1 || peek(end) != (braces ? '}' : ')')) return 0;
  return braces ? end + 1 : is_ascii_lower(peek(end + 1)) ? run_end(end + 1) : 0;
}

// The end of ECMA-48's ESC [ 1;32 m, which sets a colour, or of ESC ( B, which tput adds to a reset.
size_t Tokenizer::escape_end(size_t at) const {
  if (peek(at + 1) != '[' && peek(at + 1) != '(') return 0;
  size_t end = at + 2;
  while (end < at + kMaxEscape && peek(end) >= '0' && peek(end) <= '?') ++end;
  return peek(end) >= '@' && peek(end) <= '~' ? end + 1 : 0;
}

std::string respell(std::string_view text, TonePlacement placement) {
  std::string out;
  out.reserve(text.size());
  size_t copied = 0;
  Token token;
  for (Tokenizer tokenizer(text); tokenizer.next(token);) {
    if (token.kind != TokenKind::word || !token.word.marked()) continue;
    Word placed = token.word;
    placed.place_tone(placement);
    const bool moves = placed.tone_position() != token.word.tone_position() && placed.syllable();
    out.append(text, copied, token.begin - copied);
    (moves ? placed : token.word).append_to(out);
    copied = token.end;
  }
  return out.append(text, copied);
}

}  // namespace chuviet
