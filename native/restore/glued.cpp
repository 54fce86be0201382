#include "restore/glued.h"

#include <algorithm>

#include "text/joints.h"

namespace chuviet {
namespace {

// Anything longer, or more broken up, is a key or a hash.
constexpr size_t kMaxBytes = 96, kMaxRuns = 4;
constexpr size_t kNeighbours = 2;  // on each side
constexpr size_t kSerialDigits = 6, kReferenceDigits = 9, kMobileDigits = 10;

bool is_word(const Token& token) { return token.kind == TokenKind::word; }
bool in_capitals(const Token& token) { return is_word(token) && token.word.letter_case() == Case::upper; }
// Số. Other pairs of letters before digits are codes nine times in ten, and reading one as a word misleads its neighbours.
bool is_number_word(const Token& token) { return is_word(token) && !in_capitals(token) && token.word.bare() == "so"; }

bool may_be_glued(const Token& token) {
  if (token.kind == TokenKind::code) return token.end - token.begin <= kMaxBytes;
  const Word& word = token.word;
  return is_word(token) && word.letters[0].upper && !word.letters[word.size - 1].upper &&
         word.letter_case() == Case::mixed;
}

// Whether its surroundings make it part of a file's name, a call, a login or an identifier: bai1.c, dbo.NhanVien.
// HoTen alone is an identifier too, and only TP.HoChiMinh or 0123-NguyenVanAn is text that lost its spaces.
bool is_in_program(std::string_view text, const Token& token) {
  const auto at = [&](size_t place) { return place < text.size() ? text[place] : '\0'; };
  const char before = at(token.begin - 1), after = at(token.end);
  if (is_one_of(before, "@#=") || is_one_of(after, "@=([") || (after == '.' && is_ascii_lower(at(token.end + 1)))) return true;
  if (!is_word(token)) return before == '.' && is_ascii_lower(at(token.begin - 2)) && is_ascii_letter(at(token.begin));
  const char earlier = at(token.begin - 2);
  const bool abbreviation = !is_ascii_lower(earlier) || is_ascii_upper(at(token.begin - 3));
  return !is_one_of(before, ".-") || !is_ascii_alnum(earlier) || !abbreviation;
}

class Splitter {
 public:
  // Unless words around it are in capitals too, capitals beside digits are a code: SAN01.
  Splitter(std::string_view text, const Token& whole, bool capitals_around)
      : text_(text.substr(0, whole.end)), capitals_around_(capitals_around) {
    if (AddressScanner(text).slug_end(whole.begin) || add_opening_of_note(text, whole)) return;
    for (size_t at = whole.begin; at < whole.end; ++at) {
      const size_t end = std::min(text_.find('-', at), whole.end);
      if (!add_part(at, end)) {
        pieces.clear();
        return;
      }
      if (end < whole.end) add(TokenKind::punctuation, end, end + 1);
      at = end;
    }
    // Beside a code, capitals are more of it: AO01-DEN.
    const auto in_code = [&](const Token& piece) { return in_capitals(piece) && !stands_apart(piece); };
    const bool has_code = std::any_of(pieces.begin(), pieces.end(), [](const Token& piece) { return piece.kind == TokenKind::code; });
    if (std::none_of(pieces.begin(), pieces.end(), is_word) || (has_code && std::any_of(pieces.begin(), pieces.end(), in_code))) {
      pieces.clear();
    }
  }

  std::vector<Token> pieces;  // empty if the token stays whole

 private:
  Token& add(TokenKind kind, size_t begin, size_t end) {
    Token& token = pieces.emplace_back();
    token.kind = kind;
    token.begin = begin;
    token.end = end;
    return token;
  }

  // A bank's reference, an underscore and the first of several words: 0912345678_Tra no. A date is too short for one.
  bool add_opening_of_note(std::string_view text, const Token& whole) {
    const std::string_view code = whole.in(text), rest = text.substr(whole.end);
    const size_t sign = code.rfind('_');
    const bool goes_on = rest.size() > 1 && rest[0] == ' ' && is_ascii_alnum(rest[1]);
    if (sign == code.npos || sign < kReferenceDigits || !goes_on) return false;
    const std::string_view head = code.substr(0, sign);
    if (!std::all_of(head.end() - kReferenceDigits, head.end(), is_ascii_digit)) return false;
    if (std::any_of(head.begin(), head.end(), is_ascii_lower)) return false;
    Word word;
    if (!word.parse(code.substr(sign + 1)) || !word.could_be_syllable()) return false;
    add(TokenKind::number, whole.begin, whole.begin + sign);
    add(TokenKind::word, whole.begin + sign + 1, whole.end).word = word;
    return true;
  }

  // Whether a hyphen only parts it from an account's or a telephone's number, or from a note: 0912345678-LE, HA-tra.
  bool stands_apart(const Token& word) const {
    const auto is_serial = [&](size_t start) {
      return start < text_.size() && text_.size() - start >= kSerialDigits &&
             std::all_of(&text_[start], &text_[start] + kSerialDigits, is_ascii_digit);
    };
    if (word.begin && text_[word.begin - 1] == '-' && is_serial(word.begin - 1 - kSerialDigits)) return true;
    if (word.end + 1 >= text_.size() || text_[word.end] != '-') return false;
    return is_serial(word.end + 1) || (in_capitals(word) && is_ascii_lower(text_[word.end + 1]));
  }

  // What lies between two hyphens. False if it shows that the token is a path, a tag or an identifier.
  bool add_part(size_t begin, size_t end) {
    const size_t first = pieces.size();
    size_t runs = 0;
    bool plausible = true;
    for (size_t at = begin; at < end; ++runs) {
      const size_t start = at;
      if (is_ascii_digit(text_[at])) {
        at = number_end(at);
        plausible &= start == begin || may_follow(pieces.back(), text_.substr(start, at - start));
        add(TokenKind::number, start, at);
        continue;
      }
      while (at < end && read_letter(text_, at).base) {}
      if (at == start) return false;
      plausible &= add_words(start, at) || (start > begin && is_dong(text_, pieces[pieces.size() - 2], pieces.back()));
    }
    if (runs && (!plausible || runs > kMaxRuns)) {
      pieces.resize(first);
      add(TokenKind::code, begin, end);
    }
    return runs;
  }

  // As in thang5 and phong302, but not co2, ao01, DON123 or ca123456.
  static bool may_follow(const Token& word, std::string_view number) {
    const size_t digits = std::min(number.find_first_of(".,:/"), number.size());
    const bool is_formula = number.size() == 1 && is_one_of(number[0], "234");  // so2 to so4
    if (word.word.size <= 2 && (!is_number_word(word) || is_formula)) return false;
    // A bank's note may run a name into a mobile number: HUNG0912345678. In lower case, that is a login.
    if (number[0] == '0') return in_capitals(word) && number.size() == kMobileDigits && is_one_of(number[1], "35789");
    return digits <= (in_capitals(word) ? 2 : 4);
  }

  size_t number_end(size_t at) const {
    const auto is_digit = [&](size_t place) { return place < text_.size() && is_ascii_digit(text_[place]); };
    while (is_digit(at) || (is_digit(at + 1) && is_one_of(text_[at], ".,:/"))) ++at;
    return at;
  }

  // A run of letters is cut before each capital that starts a word. False unless all could be syllables.
  bool add_words(size_t begin, size_t end) {
    const size_t first = pieces.size();
    bool after_lower = false;
    for (size_t at = begin; at < end;) {
      const size_t start = at;
      const bool upper = read_letter(text_, at).upper;
      if (start == begin || (upper && after_lower)) add(TokenKind::word, start, at);
      pieces.back().end = at;
      after_lower = !upper;
    }
    const bool alone = pieces.size() == first + 1;
    return std::all_of(pieces.begin() + first, pieces.end(), [&](Token& piece) {
      Word& word = piece.word;
      if (!word.parse(piece.in(text_)) || word.size < 2 || !word.could_be_syllable()) return false;
      const Case letter_case = word.letter_case();
      if (!alone) return letter_case == Case::title;
      if (letter_case == Case::mixed || (letter_case == Case::upper && !capitals_around_)) return false;
      return word.size > 2 || letter_case == Case::lower || is_number_word(piece) || stands_apart(piece);  // not Su-30 or 59MA
    });
  }

  std::string_view text_;
  bool capitals_around_;
};

bool follows_joint(std::string_view text, const std::vector<Token>& tokens, size_t at) {
  return at >= 2 && is_joint(text, tokens[at - 2], tokens[at - 1], tokens[at]);
}

}  // namespace

bool is_dong(std::string_view text, const Token& number, const Token& word) {
  const std::string_view digits = number.in(text), letters = word.in(text);
  if (number.kind != TokenKind::number || digits.size() < 5 || (letters != "d" && letters != "D")) return false;
  return is_one_of(digits[digits.size() - 4], ".,") || digits.substr(digits.size() - 3) == "000";
}

void split_glued(std::string_view text, std::vector<Token>& tokens, std::vector<Range>& runs) {
  runs.clear();
  size_t first = 0;
  while (first < tokens.size() && !may_be_glued(tokens[first]) && !follows_joint(text, tokens, first)) ++first;
  if (first == tokens.size()) return;
  std::vector<Token> split;
  split.reserve(tokens.size() + 8);
  const auto append = [&](const Token& token) {
    split.push_back(token);
    if (follows_joint(text, split, split.size() - 1)) split.erase(split.end() - 2);
  };
  for (size_t i = 0; i < tokens.size(); ++i) {
    std::vector<Token> pieces;
    if (may_be_glued(tokens[i]) && !is_in_program(text, tokens[i])) {
      const auto near = tokens.begin() + (i - std::min(i, kNeighbours));
      const bool capitals_around = std::any_of(near, tokens.begin() + std::min(i + kNeighbours + 1, tokens.size()), in_capitals);
      pieces = Splitter(text, tokens[i], capitals_around).pieces;
    }
    if (pieces.empty()) append(tokens[i]);
    for (size_t p = 0; p < pieces.size(); ++p) {
      append(pieces[p]);
      if (!is_word(pieces[p])) continue;
      const auto end = static_cast<uint32_t>(split.size());
      if (p && is_word(pieces[p - 1])) runs.back().end = end;
      else runs.push_back({end - 1, end});
    }
  }
  tokens.swap(split);
}

}  // namespace chuviet
