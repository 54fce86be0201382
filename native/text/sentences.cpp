#include "text/sentences.h"

#include <algorithm>
#include <limits>

namespace chuviet {
namespace {

bool is_terminator(std::string_view sign) {
  return sign[0] == '.' || sign[0] == '!' || sign[0] == '?' || sign == "…";
}

bool is_closer(std::string_view sign) {
  return sign == "\"" || sign == "'" || sign == ")" || sign == "]" || sign == "”" || sign == "’" || sign == "»";
}

// TP., Q., ThS. and initials. Marks play no part, so bare and accented text split alike.
bool is_abbreviation(const Token& token, bool after_number) {
  if (token.kind != TokenKind::word || after_number) return false;
  const Word& word = token.word;
  if (word.size == 1 && word.letters[0].upper) return true;
  return word.size <= 3 && std::none_of(word.letters, word.letters + word.size,
                                        [](Letter letter) { return letter.vowel(); });
}

bool is_typed_line_break(std::string_view text, const Token& token) {
  return token.spacing && (token.in(text) == "\\n" || token.in(text) == "\\r");
}

// `last` is the sentence's last token that closes no quotation or bracket.
bool ends_before(std::string_view text, const std::vector<Token>& sentence, size_t last, const Token& next) {
  if (next.starts_line) return true;
  if (is_typed_line_break(text, sentence.back())) return !next.spacing;
  if (sentence.back().kind != TokenKind::punctuation || sentence.back().end == next.begin) return false;
  const std::string_view sign = sentence[last].in(text);
  if (last == 0 || !is_terminator(sign)) return false;
  if (next.kind == TokenKind::punctuation && is_terminator(next.in(text))) return false;

  const bool plain_stop = last + 1 == sentence.size() && sign.size() == 1;
  if (!plain_stop) return next.kind != TokenKind::word || next.word.letters[0].upper;
  if (sign != ".") return true;
  const bool list_number = last == 1 && sentence[0].kind == TokenKind::number;
  const bool after_number = last > 1 && sentence[last - 2].kind == TokenKind::number;
  return !list_number && !is_abbreviation(sentence[last - 1], after_number);
}

}  // namespace

SentenceReader::SentenceReader(std::string_view text, size_t max_tokens, Escapes escapes, const std::vector<Token>* tokens)
    : text_(text), max_tokens_(max_tokens), escapes_(escapes), tokenizer_(text), given_(tokens), has_ahead_(read_ahead()) {}

bool SentenceReader::read_token() {
  if (!given_) return tokenizer_.next(ahead_);
  if (taken_ == given_->size()) return false;
  ahead_ = (*given_)[taken_++];
  return true;
}

bool SentenceReader::read_ahead() {
  for (bool starts_line = false; read_token();) {
    ahead_.starts_line |= starts_line;
    if (escapes_ == Escapes::kept || !ahead_.spacing) return true;
    starts_line = ahead_.starts_line || is_typed_line_break(text_, ahead_);
  }
  return false;
}

bool SentenceReader::next(std::vector<Token>& sentence) {
  sentence.clear();
  for (size_t last = 0; has_ahead_;) {
    if (ahead_.kind != TokenKind::punctuation || !is_closer(ahead_.in(text_))) last = sentence.size();
    sentence.push_back(ahead_);
    has_ahead_ = read_ahead();
    if (has_ahead_ && (sentence.size() == max_tokens_ || ends_before(text_, sentence, last, ahead_))) break;
  }
  return !sentence.empty();
}

size_t modelled_size(std::string_view text, const std::vector<Token>& sentence) {
  return sentence.size() - (sentence.back().in(text) == ".");
}

std::string_view token_key(std::string_view text, const Token& token) {
  const std::string_view sign = token.in(text);
  switch (token.kind) {
    case TokenKind::number:
      if (sign.size() == 4 && (sign.substr(0, 2) == "19" || sign.substr(0, 2) == "20")) return "<year>";
      return sign.find('/') != sign.npos ? "<date>" : "<num>";
    case TokenKind::code:
      return is_ascii_digit(sign[0]) ? "<amount>" : "<code>";
    case TokenKind::url:
    case TokenKind::email:
      return "<link>";
    case TokenKind::punctuation:
    case TokenKind::symbol:
      if (sign == "…" || sign.substr(0, 2) == "..") return "...";
      if (sign == "“" || sign == "”") return "\"";
      if (sign == "‘" || sign == "’") return "'";
      if (sign == "–" || sign == "—") return "-";
      return sign[0] > ' ' && sign[0] < 0x7F ? sign.substr(0, 1) : "<symbol>";
    default:
      return "<foreign>";
  }
}

size_t append_keys(std::string_view text, std::vector<Token>& sentence, bool keep_case, std::string& out) {
  const size_t size = modelled_size(text, sentence);
  for (size_t i = 0; i < size; ++i) {
    Token& token = sentence[i];
    if (token.kind == TokenKind::word) {
      if (keep_case) token.word.place_tone(TonePlacement::traditional);
      else token.word.fold();
      token.word.append_to(out);
    } else {
      out += token_key(text, token);
    }
    out += i + 1 < size ? ' ' : '\n';
  }
  return size;
}

std::string model_text(std::string_view text, bool keep_case) {
  std::string out;
  out.reserve(text.size() + text.size() / 8);
  std::vector<Token> sentence;
  for (SentenceReader reader(text, std::numeric_limits<size_t>::max()); reader.next(sentence);) {
    append_keys(text, sentence, keep_case, out);
  }
  return out;
}

std::string model_lines(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string sentences = model_text(text.substr(0, size), true);
    for (size_t i = 0; i + 1 < sentences.size(); ++i) {
      if (sentences[i] == '\n') out += " . ";
      else out += sentences[i];
    }
    out += '\n';
    text.remove_prefix(size);
  }
  return out;
}

}  // namespace chuviet
