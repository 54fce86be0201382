#include "text/sentences.h"

#include <algorithm>
#include <limits>

#include "text/joints.h"
#include "text/stops.h"

namespace chuviet {
namespace {

constexpr size_t kWindowTokens = 6;

bool is_stop(std::string_view sign) {
  return is_one_of(sign[0], ".!?") || sign == "…" || sign == "。" || sign == "！" || sign == "？";
}

bool is_closer(std::string_view sign) { return is_one_of(sign[0], ")]") || sign == "”" || sign == "’" || sign == "»"; }

// Those beyond the first plane, and U+2600 to U+27BF.
bool is_emoji(std::string_view sign) { return sign >= "\xF0" || (sign >= "\u2600" && sign < "\u27C0"); }

bool is_sign(const Token& token) { return token.kind >= TokenKind::punctuation; }

bool is_typed_line_break(std::string_view text, const Token& token) {
  return token.spacing && (token.in(text) == "\\n" || token.in(text) == "\\r");
}

// :) =( ^^
bool starts_smiley(std::string_view text) {
  return text.size() > 1 && is_one_of(text[0], ":;=^") && is_one_of(text[1], "()^_<>");
}

// The size of a footnote's mark, such as [12], or 0.
size_t footnote_size(std::string_view text) {
  const size_t end = text[0] == '[' ? text.substr(0, 5).find_first_not_of("0123456789", 1) : 0;
  return end > 1 && end != text.npos && text[end] == ']' ? end + 1 : 0;
}

// </b>, or the ** after Markdown's bold text.
bool closes_markup(std::string_view text) {
  const size_t stars = std::min(text.substr(0, 4).find_first_not_of('*'), text.size());
  return text.substr(0, 2) == "</" || (stars && (stars == text.size() || is_one_of(text[stars], " \r\n")));
}

}  // namespace

SentenceReader::SentenceReader(std::string_view text, size_t max_tokens, Escapes escapes, const std::vector<Token>* tokens)
    : text_(text), max_tokens_(max_tokens), escapes_(escapes), tokenizer_(text), given_(tokens), has_ahead_(read_ahead(ahead_)) {}

bool SentenceReader::read_token(Token& token) {
  if (!given_) return tokenizer_.next(token);
  if (taken_ == given_->size()) return false;
  token = (*given_)[taken_++];
  return true;
}

bool SentenceReader::read_ahead(Token& token) {
  for (bool starts_line = false; read_token(token);) {
    token.starts_line |= starts_line;
    if (escapes_ == Escapes::kept || !token.spacing) return true;
    starts_line = token.starts_line || is_typed_line_break(text_, token);
  }
  return false;
}

// Moves a token into the sentence. False if the sentence cannot go on after it.
bool SentenceReader::take(std::vector<Token>& sentence) {
  if (ahead_.starts_line) in_quotation_ = false;
  const Token& taken = sentence.emplace_back(ahead_);
  if (waiting_.empty()) {
    has_ahead_ = read_ahead(ahead_);
  } else {
    ahead_ = waiting_.front();
    waiting_.erase(waiting_.begin());
  }
  if (is_sign(taken)) {
    const char sign = text_[taken.begin];
    in_quotation_ ^= sign == '"';
    open_brackets_ += (sign == '(' && !open_brackets_) - (sign == ')' && open_brackets_);
    if (is_typed_line_break(text_, taken) && !ahead_.spacing) return false;
  }
  return has_ahead_ && !ahead_.starts_line && sentence.size() < max_tokens_;
}

// Takes what goes with a stop: more stops, closing signs, emoji, smileys and footnotes' marks. It answers as `take` does.
bool SentenceReader::take_tail(std::vector<Token>& sentence) {
  bool in_smiley = false;
  for (size_t footnote_end = 0;;) {
    const std::string_view sign = ahead_.in(text_), rest = text_.substr(ahead_.begin);
    const bool touches = sentence.back().end == ahead_.begin;
    if (touches && footnote_size(rest)) footnote_end = ahead_.begin + footnote_size(rest);
    in_smiley = is_sign(ahead_) && ((in_smiley && touches) || starts_smiley(rest));
    bool belongs = in_smiley || ahead_.begin < footnote_end || ahead_.spacing;
    if (touches && closes_markup(rest)) {
      belongs = true;
    } else if (sign == "\"" || sign == "'") {
      // A straight quote closes what it touches. Between two spaces, or none, it closes what is open.
      const bool touches_next = rest.size() > 1 && !is_one_of(rest[1], " \r\n.,;:)");
      belongs |= touches == touches_next ? in_quotation_ && sign == "\"" : touches;
    } else if (is_sign(ahead_)) {
      // An ellipsis after a space may open the next sentence.
      const bool opens = !touches && sign.size() > 1 && rest.size() > sign.size() && rest[sign.size()] != ' ';
      belongs |= (is_stop(sign) && !opens) || is_closer(sign) || is_emoji(sign);
    }
    if (!belongs) return true;
    if (!take(sentence)) return false;
  }
}

// Fills the window. False if no sentence can start here, as at a comma, or where the line has only signs left.
bool SentenceReader::look_ahead() {
  if (is_one_of(text_[ahead_.begin], ",;:")) return false;
  window_.assign(1, ahead_);
  for (Token token; window_.size() < kWindowTokens;) {
    if (waiting_.size() < window_.size()) {
      if (!read_ahead(token)) break;
      waiting_.push_back(token);
    }
    const Token& next = waiting_[window_.size() - 1];
    if (next.starts_line || is_typed_line_break(text_, next)) break;
    window_.push_back(next);
  }
  return window_.size() == kWindowTokens || !std::all_of(window_.begin(), window_.end(), is_sign);
}

bool SentenceReader::next(std::vector<Token>& sentence) {
  sentence.clear();
  open_brackets_ = 0;
  for (bool has_word = false; has_ahead_ && take(sentence);) {
    const size_t at = sentence.size() - 1;
    if (!is_sign(sentence[at])) {
      has_word = true;
    } else if (has_word && is_stop(sentence[at].in(text_))) {
      if (is_joint(text_, sentence[at - 1], sentence[at], ahead_)) continue;
      if (!take_tail(sentence)) break;
      if (!look_ahead()) continue;
      const Stop stop{text_, sentence, at, window_, open_brackets_ > 0};
      if (judge_ ? (*judge_)(stop) : ends_sentence(features_of(stop))) break;
    }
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

}  // namespace chuviet
