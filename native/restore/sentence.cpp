#include "restore/sentence.h"

#include <algorithm>

namespace chuviet {
namespace {

bool is_word(const Token& token) { return token.kind == TokenKind::word; }
bool in_capitals(const Token& token) {
  return is_word(token) && token.word.letters[0].upper && token.word.letters[token.word.size - 1].upper;
}

// Shortens each run of one letter, if the word ends in such a run or has one of three letters.
bool unstretch(const Word& word, Word& plain) {
  bool stretched = false;
  for (int i = 0, run = 0; i < word.size; ++i) {
    run = i && word.letters[i].base == word.letters[i - 1].base ? run + 1 : 1;
    if (run == 1) plain.letters[plain.size++] = word.letters[i];
    stretched |= run == 3 || (run == 2 && i + 1 == word.size && word.letters[i].vowel());
  }
  return stretched;
}

}  // namespace

void Sentence::read() {
  readings.resize(modelled_size(text, tokens));
  marked_words = 0;
  decomposed = false;
  for (const Token& token : tokens) {
    if (is_word(token)) lexicon.expect(token.word);
  }
  bool first_capital = false, later_capital = false, after_word = false;
  for (size_t i = 0; i < readings.size(); ++i) {
    const Token& token = tokens[i];
    Reading& reading = readings[i] = {};
    if (is_word(token)) {
      reading.spelling = &lexicon.find(token.word);
      if (Word plain; !reading.spelling->key && unstretch(token.word, plain)) {
        reading.stretched = true;
        reading.spelling = &lexicon.find(plain);
      }
      lexicon.expect(reading.spelling->candidates);
      if (token.end - token.begin != size_t(token.word.size) && token.word.marked()) {
        reading.typed = Marks(token.word);
        ++marked_words;
        decomposed |= token.in(text).find('\xCC') != text.npos;  // combining marks start with this byte
      }
      const bool capital = token.word.letters[0].upper;
      (after_word ? later_capital : first_capital) |= capital;
      const bool shouted = in_capitals(token) && ((i && in_capitals(tokens[i - 1])) ||
                                                  (i + 1 < tokens.size() && in_capitals(tokens[i + 1])));
      if (!after_word || shouted) reading.letter_case = kNoEvidence;
      else if (!capital) reading.letter_case = kLowerAmongCapitals;
      else reading.letter_case = in_capitals(token) && token.word.size > 1 ? kAllCapitals : kCapitalised;
    }
    marked_words += token.escaped;
    // After a quote, colon or dash, a capital may just start a sentence.
    after_word = token.kind < TokenKind::punctuation ? i || is_word(token) : text[token.begin] == ',';
  }
  const bool any_lower = std::any_of(tokens.begin(), tokens.end(), [](const Token& token) {
    return is_word(token) && !token.word.letters[token.word.size - 1].upper;
  });
  for (Reading& reading : readings) {
    if (!any_lower) reading.letter_case = kNoEvidence;
    if (reading.letter_case != kLowerAmongCapitals || later_capital) continue;
    reading.letter_case = first_capital ? kLowerAfterFirst : kNoEvidence;
  }
}

bool Sentence::has_marks(size_t first, size_t size) const {
  return std::any_of(readings.begin() + first, readings.begin() + first + size, [](const Reading& reading) { return reading.typed.any(); });
}

size_t Sentence::node_after(size_t end) const {
  const auto next = std::partition_point(tokens.begin(), tokens.end(), [&](const Token& token) { return token.end <= end; });
  return next == tokens.end() ? tokens.back().end : std::max(end, next->begin);
}

}  // namespace chuviet
