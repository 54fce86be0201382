#include "repair/signs.h"

#include <algorithm>

#include "repair/weights.h"
#include "text/joints.h"

namespace chuviet {
namespace {

constexpr size_t kWindow = 512;  // tokens

class SignSpacer {
 public:
  SignSpacer(std::string_view line, const std::vector<Token>& tokens)
      : line_(line), tokens_(tokens), gaps_(tokens.size()) {}

  void run(const UserWords& user_words, Changes& changes) {
    if (!is_vietnamese()) return;
    size_t bracket = 0, quote = 0;  // one more than the place of one that is open
    for (size_t i = 0; i < tokens_.size(); ++i) {
      if (tokens_[i].kind != TokenKind::punctuation) continue;
      const std::string_view sign = tokens_[i].in(line_);
      const bool may_close = quote && (touches(i) || !touches(i + 1));
      if (sign == "(" || sign == "“" || (sign == "\"" && !may_close)) {
        (sign == "(" ? bracket : quote) = i + 1;
      } else if (sign == ")" || sign == "”" || sign == "\"") {
        size_t& open = sign == ")" ? bracket : quote;
        if (open) space_pair(open - 1, i);
        open = 0;
      } else if (i && std::string_view(",;:.!?").find(sign[0]) != sign.npos) {
        space_stop(i, sign);
      } else if (sign == "%" && touches(i) && is_number(i - 1) && is_syllable(i + 1)) {
        open(i + 1);
      }
    }
    for (size_t i = 0; i < tokens_.size(); ++i) {
      const size_t end = user_words.kept_end(line_, tokens_, i);
      for (size_t inside = i + 1; inside < end; ++inside) gaps_[inside] = kAsTyped;
    }
    write(changes);
  }

 private:
  enum Gap : uint8_t { kAsTyped, kClosed, kOpened };

  bool is_word(size_t i) const { return i < tokens_.size() && tokens_[i].kind == TokenKind::word; }
  bool is_number(size_t i) const { return i < tokens_.size() && tokens_[i].kind == TokenKind::number; }
  bool is_syllable(size_t i) const {
    return is_word(i) && (tokens_[i].word.size > 1 || tokens_[i].word.marked()) && tokens_[i].word.could_be_syllable();
  }
  bool is_closer(size_t i) const {
    const std::string_view sign = tokens_[i].in(line_);
    return (sign == ")" || sign == "”" || sign == "\"" || sign == "%") && i && (is_word(i - 1) || is_number(i - 1)) &&
           (touches(i) || gaps_[i] == kClosed);
  }
  bool touches(size_t i) const { return i && i < tokens_.size() && tokens_[i - 1].end == tokens_[i].begin; }

  // Code and other languages have spacing of their own.
  bool is_vietnamese() const {
    size_t words = 0, syllables = 0;
    for (size_t i = 0; i < tokens_.size(); ++i) {
      words += tokens_[i].kind < TokenKind::punctuation && !is_number(i);
      if (is_syllable(i)) syllables += tokens_[i].word.marked() ? 2 : 1;
    }
    return syllables > 1 && 4 * syllables >= 3 * words;
  }

  // The gap before a token. Tabs and longer runs of spaces lay text out, and stay.
  void close(size_t i) {
    const std::string_view gap = line_.substr(tokens_[i - 1].end, tokens_[i].begin - tokens_[i - 1].end);
    if (gap == " " || gap == "  ") gaps_[i] = kClosed;
  }
  void open(size_t i) {
    if (touches(i)) gaps_[i] = kOpened;
  }

  void space_stop(size_t i, std::string_view sign) {
    const bool after_text = is_word(i - 1) || is_number(i - 1) || is_closer(i - 1) ||
                            (tokens_[i - 1].kind < TokenKind::url && sign == "," && is_syllable(i + 1));
    if (!after_text || sign.substr(0, 2) == "..") return;
    const bool is_last = i + 1 == tokens_.size(), has_eyes = sign == ":" || sign == ";";
    if (is_number(i - 1) && is_number(i + 1) && sign != "?" && sign != "!" && (touches(i + 1) || sign == ":")) return;
    if (touches(i + 1)) {
      // Neither :v, .NET, TP.Vinh nor file.txt.
      const bool before_capital = is_word(i + 1) && tokens_[i + 1].word.letter_case() == Case::title;
      const bool after_lower =
          !is_word(i - 1) || (is_syllable(i - 1) && tokens_[i - 1].word.letter_case() != Case::upper);
      const bool is_suffix = !touches(i) && is_word(i + 1) && !tokens_[i + 1].word.marked();  // .com
      const bool both_syllables = is_syllable(i - 1) && is_syllable(i + 1) && after_lower && !is_suffix;
      const bool before_text = is_word(i + 1) || is_number(i + 1);
      const bool apart = sign == ","   ? before_text && (is_syllable(i - 1) || is_syllable(i + 1) ||
                                                         (is_word(i + 1) && tokens_[i + 1].word.size > 2))
                         : sign == "." ? both_syllables || (before_capital && after_lower && is_syllable(i + 1))
                                       : is_syllable(i + 1) || (is_syllable(i - 1) && is_number(i + 1) && sign != ":");
      if (!apart || is_joint(line_, tokens_[i - 1], tokens_[i], tokens_[i + 1])) return;
      open(i + 1);
    } else if (has_eyes && !is_last && tokens_[i + 1].kind >= TokenKind::punctuation &&
               line_[tokens_[i + 1].begin] != '"') {
      return;
    }
    close(i);
  }

  void space_pair(size_t opening, size_t closing) {
    const auto is_text = [&](size_t i) { return tokens_[i].kind < TokenKind::url; };
    const bool is_face =
        touches(opening) && tokens_[opening - 1].kind >= TokenKind::punctuation && line_[tokens_[opening].begin] == '(';
    if (closing == opening + 1 || is_face || !is_text(opening + 1) || !is_text(closing - 1)) return;
    // A straight quote that follows a word, with a space after it, closes something that began earlier.
    if (line_[tokens_[opening].begin] == '"' && touches(opening) && !touches(opening + 1)) return;
    close(opening + 1);
    close(closing);
    const bool after_stop = opening > 1 && is_syllable(opening - 2) && touches(opening - 1) &&
                            (tokens_[opening - 1].in(line_) == "," || tokens_[opening - 1].in(line_) == ":");
    const bool is_ending = tokens_[closing].begin - tokens_[opening].end < 3;  // as in mẫu(1)
    if (opening && (is_syllable(opening - 1) || after_stop) && !is_ending) open(opening);
    if (is_syllable(closing + 1)) open(closing + 1);
  }

  // Each change takes in its sign, so none is empty.
  void write(Changes& changes) const {
    const auto gap = [&](size_t i) { return i < gaps_.size() ? gaps_[i] : kAsTyped; };
    for (size_t i = 0, done = 0; i < tokens_.size(); ++i) {
      if (tokens_[i].kind != TokenKind::punctuation) continue;
      const Gap before = i < done ? kAsTyped : gap(i), after = gap(i + 1);
      if (before == kAsTyped && after == kAsTyped) continue;
      done = i + 2;
      changes.push_back(
          {before == kClosed ? tokens_[i - 1].end : tokens_[i].begin,
           after == kClosed ? tokens_[i + 1].begin : tokens_[i].end,
           (before == kOpened ? " " : "") + std::string(tokens_[i].in(line_)) + (after == kOpened ? " " : ""),
           kSpacingKind, 1});
    }
  }

  std::string_view line_;
  const std::vector<Token>& tokens_;
  std::vector<Gap> gaps_;  // before each token
};

}  // namespace

void space_signs(std::string_view line, const UserWords& user_words, Changes& changes) {
  Tokenizer tokenizer(line);
  std::vector<Token> tokens;
  tokens.reserve(64);
  for (bool more = true; more; tokens.clear()) {
    for (Token token; tokens.size() < kWindow && (more = tokenizer.next(token));) tokens.push_back(token);
    SignSpacer(line, tokens).run(user_words, changes);
  }
}

}  // namespace chuviet
