// Telex and VNI that were typed with the input method off.
//
// "test" is also how one types "tét", and "A1" how one types "Á". The words around a token tell how its
// writer is typing, which weighs its readings here. The n-grams then say how well each one fits.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "restore/english.h"
#include "restore/sources/source.h"
#include "text/bracket_keys.h"
#include "text/irregular.h"

namespace chuviet {
namespace {

constexpr char kKind[] = "keystrokes";

// A value for each way of typing: Vietnamese without keystrokes, Telex, VNI, and English.
using ByTyping = std::array<double, 4>;

// The chances below were chosen on dev text typed by rule, with benchmarks/keystrokes.py.
// How often each way of typing gives a word in each form:
constexpr ByTyping kAlways{1, 1, 1, 1};
constexpr ByTyping kAsSpelled{1, 1, 1, 1e-4};
constexpr ByTyping kWithMarks{0.5, 0.01, 0.01, 1e-4};
constexpr ByTyping kMarksDropped{0.5, 0.02, 0.02, 1e-4};
constexpr ByTyping kInTelex{1e-3, 1, 1e-4, 1e-5}, kInVni{1e-3, 1e-4, 1, 1e-5};
// Above the true rates, as spoiling an English word is worse than missing keystrokes.
constexpr ByTyping kInEnglish{0.3, 0.3, 0.3, 3};
constexpr double kSwitch = 1e-3;  // that the next word starts another way of typing
constexpr double kLiberty = 0.1, kCorrection = 1e-3, kMissingKeys = 0.003;
constexpr double kUnknownSyllable = 1e-5;  // the share of unknown words that any one syllable has
constexpr double kUnknownIrregular = 1e-6;  // and that any one name such as Đrăng, or abbreviation, has
constexpr double kLoneBracket = 1e-4;       // the share of codes that one run such as t] has
// How much of the line counts as evidence on each side of the sentence: about 25 words.
constexpr size_t kContextBytes = 160;
constexpr size_t kLongestRun = 2000;  // more bytes without white space are data, and not typing

double power(double exponent) { return std::pow(10.0, exponent); }
double dot(const ByTyping& left, const ByTyping& right) {
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

// Codes are mostly a few capitals and then digits: A4, B52.
double chance_as_code(std::string_view code) {
  const auto letters = std::count_if(code.begin(), code.end(), is_ascii_letter);
  const bool digit_inside = std::find_if(code.begin(), code.end(), is_ascii_digit) - code.begin() < letters;
  const bool lower = std::any_of(code.begin(), code.end(), is_ascii_lower);
  return power(-(double(code.size()) - 1 + 0.5 * double(letters) + 2 * digit_inside + 1.5 * lower));
}

// A token that could be VNI becomes a word of its letters, so that its case is read like any other's.
bool read_as_vni(std::string_view text, Token& token) {
  const auto keyed = press_keys(token.in(text), InputMethod::vni);
  if (!keyed) return false;
  token.kind = TokenKind::word;
  token.word = keyed->word;
  return true;
}

// Whether keys that spell no known word may still be meant. Kroos has keys too, but no telling ones.
bool could_be_new_word(const Word& word) {
  const auto is_telling = [](Letter letter) { return letter.shape > kCircumflex || letter.tone == kDot; };
  const bool toned_k = word.letters[word.size - 1].base == 'k' && word.tone_position() == word.size - 2;  // Búk
  if (!toned_k && std::none_of(word.letters, word.letters + word.size, is_telling)) return false;
  if (is_abbreviation(word)) return word.letter_case() == Case::upper;
  return is_irregular_syllable(word) && (word.letters[0].upper || word.letters[0].base == 'z');
}

// ki-loo-mets and ki-lo6 look like one code. Appends the parts, if each is a syllable, capitals, or surely keys.
bool split_at_hyphens(const Token& code, const std::vector<InputMethod>& methods, Sentence& words) {
  const std::string_view whole = code.in(words.text);
  std::vector<Token> parts;
  bool any_keys = false;
  for (Token part = code; part.begin <= code.end; part.begin = part.end + 1) {
    part.end = code.begin + std::min(whole.find('-', part.begin - code.begin), whole.size());
    part.kind = TokenKind::word;
    const bool is_word = part.word.parse(part.in(words.text));
    if (!is_word || !part.word.syllable()) {
      const auto spells_word = [&](InputMethod method) {
        const auto keyed = press_keys(part.in(words.text), method);
        if (!keyed || keyed->word.syllable()) return keyed.has_value();
        return is_abbreviation(keyed->word) && words.lexicon.find(keyed->word).candidates.size();  // QD9-UBND
      };
      if (is_word && words.lexicon.find(part.word).in_english) return false;  // a slug may well hold "test"
      const bool keys = std::any_of(methods.begin(), methods.end(), spells_word);
      if (!keys && !(is_word && part.word.letter_case() == Case::upper)) return false;
      if (!is_word) read_as_vni(words.text, part);
      any_keys |= keys;
    }
    parts.push_back(part);
  }
  if (any_keys) words.tokens.insert(words.tokens.end(), parts.begin(), parts.end());
  return any_keys;
}

// One thing that the typed word may be.
struct Meaning {
  WordId word;
  const ByTyping* form;
  double chance;     // of these very keys, given the word and the form
  std::string text;  // empty if it stays as typed
};

// The words of a stretch of text, each with its meanings.
class Passage {
 public:
  Passage(const Sentence& sentence, const EnglishWords& english, const std::vector<InputMethod>& methods)
      : words(sentence.model, sentence.lexicon, sentence.unknown_score, sentence.text), english_(english) {
    const bool telex = std::count(methods.begin(), methods.end(), InputMethod::telex);
    for (Token token : telex ? join_bracket_keys(sentence.text, sentence.tokens) : sentence.tokens) {
      const bool is_code = token.kind == TokenKind::code;
      if (is_code && !read_as_vni(words.text, token) && split_at_hyphens(token, methods, words)) continue;
      words.tokens.push_back(token);
    }
    words.read();
    for (size_t i = 0; i < words.size(); ++i) {
      meanings.emplace_back();
      if (!words.readings[i].spelling) continue;
      // Even on a line without capitals, a name in lower case tells against Vietnamese typing.
      CaseEvidence& evidence = words.readings[i].letter_case;
      if (evidence == kNoEvidence && !words.tokens[i].word.letters[0].upper) evidence = kLowerAfterFirst;
      add_as_written(i);
      for (const InputMethod method : methods) add_as_keystrokes(i, method);
    }
  }

  bool keyed(size_t i) const { return !meanings[i].empty() && !meanings[i].back().text.empty(); }

  // The chance of a word under each way of typing.
  ByTyping likelihood(size_t i) const {
    ByTyping total = meanings[i].empty() ? kAlways : ByTyping{};
    for (const Meaning& meaning : meanings[i]) {
      const double chance = meaning.chance * power(words.model.prob(0, meaning.word));
      for (size_t way = 0; way < total.size(); ++way) total[way] += chance * (*meaning.form)[way];
    }
    return total;
  }

  Sentence words;
  std::vector<std::vector<Meaning>> meanings;  // none for a sign, a number or a link

 private:
  void add(WordId word, const ByTyping& form, double chance, const Word* written = nullptr) {
    meanings.back().push_back({word, &form, chance, {}});
    if (written) written->append_to(meanings.back().back().text);
  }

  double case_chance(const Candidate& candidate, size_t i) const {
    return power(candidate.case_scores[words.readings[i].letter_case]);
  }

  void add_as_written(size_t i) {
    const Token& token = words.tokens[i];
    const std::string_view typed = token.in(words.text);
    if (std::any_of(typed.begin(), typed.end(), is_ascii_digit)) {
      return add(words.model.vocabulary().id("<code>"), kAlways, chance_as_code(typed));
    }
    if (typed.find_first_of(kBracketKeys) != typed.npos) return add(words.model.vocabulary().id("<code>"), kAlways, kLoneBracket);
    if (token.word.marked()) return add(kUnknown, kWithMarks, 1);
    const Spelling& spelling = words.lexicon.find(token.word);
    const double letters = english_.spelling_chance(token.word);
    const double foreign_case = EnglishWords::case_chance(words.readings[i].letter_case);
    // English stands where unknown words do, but the model's chance of those is not its own.
    add(kUnknown, kInEnglish, EnglishWords::frequency(spelling, letters) * foreign_case / power(words.model.prob(0, kUnknown)));
    bool is_known = false;
    for (uint32_t index = spelling.candidates.begin; index < spelling.candidates.end; ++index) {
      const Candidate& candidate = words.lexicon.candidate(index);
      add(candidate.word, candidate.marks.any() ? kMarksDropped : kAsSpelled, case_chance(candidate, i));
      is_known |= !candidate.marks.any();
    }
    if (!is_known) add(kUnknown, kAsSpelled, letters * foreign_case);
  }

  void add_as_keystrokes(size_t i, InputMethod method) {
    const auto keyed = press_keys(words.tokens[i].in(words.text), method);
    if (!keyed || keyed->word.letter_case() == Case::mixed) return;
    const ByTyping& form = method == InputMethod::telex ? kInTelex : kInVni;
    const double chance = std::pow(kLiberty, keyed->liberties) * std::pow(kCorrection, keyed->corrections);
    const bool whole = keyed->word.syllable().has_value();
    const Marks typed(keyed->word);
    const Range candidates = words.lexicon.find(keyed->word).candidates;
    bool is_known = false;
    for (uint32_t index = candidates.begin; index < candidates.end; ++index) {
      const Candidate& candidate = words.lexicon.candidate(index);
      if (!candidate.marks.includes(typed)) continue;
      const Word meant = candidate.marks.on(keyed->word);
      const bool exact = candidate.marks == typed;
      if (!meant.syllable() && !(exact && (typed.shapes || (typed.tone && is_irregular_syllable(meant))) && meant.size > 1)) continue;
      is_known |= exact;
      // A syllable is left as it was typed, for the restorer to add to if it sees cause.
      add(candidate.word, form, chance * case_chance(candidate, i) * (exact ? 1 : kMissingKeys), whole ? &keyed->word : &meant);
    }
    if (is_known) return;
    if (whole) add(kUnknown, form, chance * kUnknownSyllable, &keyed->word);
    else if (could_be_new_word(keyed->word)) add(kUnknown, form, chance * kUnknownIrregular, &keyed->word);
  }

  const EnglishWords& english_;
};

// What is believed of the way of typing, one word further on: a step of the forward-backward algorithm.
ByTyping past(ByTyping belief, const ByTyping& likelihood) {
  const double total = dot(belief, likelihood);
  for (size_t way = 0; way < belief.size(); ++way) belief[way] = belief[way] * likelihood[way] / total + kSwitch;
  return belief;
}

// The whole words of the same line that lie within kContextBytes before an offset, or after it.
std::string_view line_before(std::string_view text, size_t offset) {
  const size_t reach = std::min(offset, kContextBytes);
  const std::string_view near = text.substr(offset - reach, reach);
  if (const size_t line = near.find_last_of("\r\n"); line != near.npos) return near.substr(line + 1);
  return reach < kContextBytes ? near : near.substr(std::min(near.find(' '), reach));
}

std::string_view line_after(std::string_view text, size_t offset) {
  const std::string_view near = text.substr(offset, kContextBytes);
  if (const size_t line = near.find_first_of("\r\n"); line != near.npos) return near.substr(0, line);
  return near.size() < kContextBytes ? near : near.substr(0, near.rfind(' ') + 1);
}

bool in_long_run(std::string_view text, size_t offset) {
  const auto in_run = [&](size_t at) { return static_cast<unsigned char>(text[at]) > ' '; };
  size_t begin = offset, end = offset;
  while (begin && end - begin <= kLongestRun && in_run(begin - 1)) --begin;
  while (end < text.size() && end - begin <= kLongestRun && in_run(end)) ++end;
  return end - begin > kLongestRun;
}

class KeystrokeSource : public Source {
 public:
  KeystrokeSource(const Lexicon& lexicon, const std::vector<InputMethod>& methods) : english_(lexicon), methods_(methods) {}

 private:
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    const Passage passage(sentence, english_, methods_);
    const Sentence& words = passage.words;
    size_t first_keyed = 0;
    while (first_keyed < words.size() && !passage.keyed(first_keyed)) ++first_keyed;
    if (first_keyed == words.size()) return;
    const std::vector<ByTyping> beliefs = ways_of_typing(passage);
    for (size_t token = 0, first = 0, end = 0; token < sentence.size(); ++token, first = end) {
      bool keyed = false;
      for (; end < words.size() && words.tokens[end].begin < sentence.tokens[token].end; ++end) keyed |= passage.keyed(end);
      if (lattice.claimed(token)) continue;
      keyed = keyed && !in_long_run(sentence.text, sentence.tokens[token].begin);
      // A word with a bracket among its keys is several tokens.
      for (size_t part = token; keyed && part < sentence.size() && sentence.tokens[part].begin < words.tokens[end - 1].end; ++part) {
        lattice.claim(part);
      }
      for (size_t i = first; i < end; ++i) {
        for (const Meaning& meaning : passage.meanings[i]) {
          // Any other word gets its Vietnamese forms from the source of marks, at no cost. It may still be English.
          if (!keyed && meaning.form != &kInEnglish) continue;
          const double odds = meaning.chance * dot(*meaning.form, beliefs[i]) / dot(kAsSpelled, beliefs[i]);
          const std::string* text = meaning.text.empty() ? nullptr : lattice.keep(meaning.text);
          lattice.add(meaning.word, static_cast<float>(std::log10(odds)),
                      {words.tokens[i].begin, words.tokens[i].end, kKind, nullptr, text});
        }
        lattice.end_row(words.node(i), words.node(i + 1));
      }
    }
  }

  // For each word, the chance of each way of typing by the evidence of the others on its line.
  std::vector<ByTyping> ways_of_typing(const Passage& passage) const {
    const Sentence& words = passage.words;
    std::vector<ByTyping> likelihoods;
    add_likelihoods(words, line_before(words.text, words.tokens.front().begin), likelihoods);
    const size_t first = likelihoods.size();
    for (size_t i = 0; i < words.size(); ++i) likelihoods.push_back(passage.likelihood(i));
    add_likelihoods(words, line_after(words.text, words.tokens.back().end), likelihoods);

    std::vector<ByTyping> beliefs(likelihoods.size(), kAlways);
    for (size_t i = 1; i < beliefs.size(); ++i) beliefs[i] = past(beliefs[i - 1], likelihoods[i - 1]);
    ByTyping later = kAlways;
    for (size_t i = beliefs.size(); i-- > first; later = past(later, likelihoods[i])) {
      for (size_t way = 0; way < later.size(); ++way) beliefs[i][way] *= later[way];
    }
    beliefs.erase(beliefs.begin(), beliefs.begin() + first);
    return beliefs;
  }

  void add_likelihoods(const Sentence& like, std::string_view text, std::vector<ByTyping>& likelihoods) const {
    Sentence nearby(like.model, like.lexicon, like.unknown_score, text);
    for (SentenceReader reader(text, kContextBytes, SentenceReader::Escapes::skipped); reader.next(nearby.tokens);) {
      const Passage passage(nearby, english_, methods_);
      for (size_t i = 0; i < passage.words.size(); ++i) likelihoods.push_back(passage.likelihood(i));
    }
  }

  const EnglishWords english_;
  const std::vector<InputMethod> methods_;
};

}  // namespace

std::shared_ptr<const Source> keystroke_source(const Lexicon& lexicon, const std::vector<InputMethod>& methods) {
  return std::make_shared<KeystrokeSource>(lexicon, methods);
}

}  // namespace chuviet
