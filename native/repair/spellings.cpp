#include "repair/spellings.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <stdexcept>

#include "text/sentences.h"

namespace chuviet {
namespace {

constexpr size_t kStyleTokens = 60;  // as in recipes/repair/style.py
constexpr size_t kStyleBytes = 1000;

// 0 for a word that is too long.
uint64_t letters_key(const Word& word) {
  uint64_t key = 0;
  for (int i = 0; i < word.size; ++i) key = key << 5 | (word.letters[i].base & 31);
  return word.size <= Marks::kMaxLetters ? key : 0;
}

bool closes_line(std::string_view token) {
  return std::string_view(".!?:;\"").find(token[0]) != token.npos || token == "”" || token == "…";
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (size_t at = 0; at < text.size(); at += parts.back().size() + 1) {
    parts.push_back(text.substr(at, text.find(separator, at) - at));
  }
  return parts;
}

// The table holds hundredths, as not every standard library can parse a float without a locale.
float number(std::string_view cell) {
  int hundredths = 0;
  if (std::from_chars(cell.data(), cell.data() + cell.size(), hundredths).ec != std::errc()) {
    throw std::invalid_argument("the table of spellings has a bad number");
  }
  return float(hundredths) / 100;
}

Word word_in(std::string_view cell) {
  Word word;
  if (!word.parse(cell) || !letters_key(word)) throw std::invalid_argument("the table of spellings has a bad word");
  return word;
}

template <class Map, class Key>
const typename Map::mapped_type& found_or_empty(const Map& map, const Key& key) {
  static const typename Map::mapped_type kEmpty{};
  const auto found = map.find(key);
  return found == map.end() ? kEmpty : found->second;
}

}  // namespace

std::string folded(Word word) {
  std::string text;
  word.fold();
  word.append_to(text);
  return text;
}

Expansion::Expansion(const Model& model, std::string_view text, float score) : text(text), score(score) {
  split_lines(
      model_text(text, false), [&](std::string_view key) { words.push_back(model.vocabulary().id(key)); }, [] {});
  if (words.empty()) words.push_back(kUnknown);
}

Spellings::Spellings(const Model& model, std::string_view table) : syllables_(model.size(0)) {
  for (const std::string_view row : split(table, '\n')) {
    if (!row.empty() && row[0] != '#') read_row(model, split(row, '\t'));
  }
  Word word;
  for (WordId id = kMarkers; id < model.size(0); ++id) {
    if (!word.parse(model.vocabulary().word(id)) || !word.syllable()) continue;
    syllables_[id] = folded(word);
    index_syllable(id, word);
  }
}

void Spellings::read_row(const Model& model, const std::vector<std::string_view>& cells) {
  if (cells.at(0) == "form") {
    const Word word = word_in(cells.at(1));
    Form form{Marks(word), number(cells.at(2)), number(cells.at(3)), number(cells.at(4)), {},
              cells.at(5) != "marks", cells[5] == "acronym"};
    for (size_t i = 6; i < cells.size(); i += 2) {
      const bool rude = cells[i].at(0) == '!';
      form.expansions.emplace_back(model, cells[i].substr(rude), number(cells.at(i + 1))).rude = rude;
    }
    forms_[letters_key(word)].push_back(std::move(form));
  } else if (cells[0] == "coarse") {
    coarse_.emplace(cells.at(1));
  } else if (cells[0] == "pair") {
    const auto id = [&](size_t cell) { return model.vocabulary().id(cells.at(cell)); };
    const bool is_first = cells.at(1) != cells.at(3);
    if (std::min({id(1), id(2), id(3), id(4)}) == kUnknown) return;
    misspellings_[uint64_t{id(1)} << 32 | id(2)].push_back({is_first, id(is_first ? 3 : 4), number(cells.at(5))});
  } else if (cells[0] == "rule") {
    std::string_view typed = cells.at(1);
    const bool at_start = typed.at(0) == '^', at_end = typed.back() == '$';
    typed = typed.substr(at_start, typed.size() - at_start - at_end);
    rules_[word_in(typed).letters[0].base & 31].push_back(
        {word_in(typed), word_in(cells.at(2)), at_start, at_end, cells.at(3) == "chat", number(cells.at(4))});
  } else {
    const std::string_view feature = cells.at(1);
    const Style weights{number(cells.at(2)), number(cells.at(3))};
    if (feature == "<line>") style_bias_ = weights;
    else if (feature == "<lower-start>") style_lower_start_ = weights;
    else if (feature == "<open-end>") style_open_end_ = weights;
    else if (feature == "<symbol>") style_symbol_ = weights;
    else style_words_[letters_key(word_in(feature))] = weights;
  }
}

void Spellings::index_syllable(WordId id, const Word& word) {
  static constexpr char32_t kFirstLost[kLosses] = {0x1EA0, 0x100};
  for (size_t loss = 0; loss < kLosses; ++loss) {
    Word left;
    for (int i = 0; i < word.size; ++i) {
      std::string letter;
      size_t at = 0;
      append_letter(letter, word.letters[i]);
      if (read_char(letter, at) < kFirstLost[loss]) left.letters[left.size++] = word.letters[i];
    }
    if (left.size) before_loss_[loss][folded(left)].push_back(id);
  }
}

const std::vector<Form>& Spellings::forms(const Word& word) const { return found_or_empty(forms_, letters_key(word)); }

const Form* Spellings::form(const Word& word) const {
  for (const Form& form : forms(word)) {
    if (form.marks == Marks(word)) return &form;
  }
  return nullptr;
}

const std::vector<Misspelling>& Spellings::misspellings(WordId first, WordId second) const {
  return found_or_empty(misspellings_, uint64_t{first} << 32 | second);
}

const std::vector<WordId>& Spellings::before_loss(size_t loss, const Word& word) const {
  return found_or_empty(before_loss_[loss], folded(word));
}

Style Spellings::style(std::string_view line) const {
  line = line.substr(0, kStyleBytes);
  Tokenizer tokenizer(line);
  Style of_words, odds = style_bias_;
  size_t tokens = 0, words = 0;
  bool open_end = false, symbol = false;
  for (Token token; tokens < kStyleTokens && tokenizer.next(token); ++tokens) {
    open_end = !closes_line(token.in(line));
    symbol |= token.kind == TokenKind::symbol;
    if (token.kind != TokenKind::word) continue;
    if (!words++ && !token.word.letters[0].upper) odds.add(style_lower_start_);
    // The regression knows only the commoner short forms.
    const Form* listed = form(token.word);
    const bool may_be_name =
        listed && token.word.letters[0].upper && (listed->acronym || token.word.size == 1 || words > 1);
    if (listed && listed->chat && !may_be_name) {
      odds.informal += listed->expansions.empty() ? 1 : std::max(listed->frequency - listed->literal, 0.0f);
    }
    of_words.add(found_or_empty(style_words_, letters_key(token.word)));
  }
  if (open_end && tokens < kStyleTokens) odds.add(style_open_end_);
  if (symbol) odds.add(style_symbol_);
  odds.add(of_words, 1 / std::sqrt(float(words + 1)));
  return {1 / (1 + std::exp(-odds.informal)), 1 / (1 + std::exp(-odds.literary))};
}

}  // namespace chuviet
