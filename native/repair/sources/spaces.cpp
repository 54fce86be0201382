// Syllables that were glued together, and syllables that a space has split.
#include <cmath>

#include "repair/sources/sources.h"

namespace chuviet {
namespace {

constexpr int kLongestSyllable = 7;
// A run without spaces that has this many letters, and reads as Vietnamese, has lost them all.
constexpr size_t kLongRun = 18, kReach = 100;
// In log10, chosen on dev news without spaces. Vietnamese scores about -0.9 a letter, and English about -1.5.
constexpr float kStrayLetter = -2.2f, kLeastPerLetter = -1.25f, kLeastAmongNames = -1.7f;
// Among names, it is enough that some stretch gains this much over a score for each letter.
constexpr float kLeastGain = 4.5f, kEvenPerLetter = -1.2f;
constexpr float kRareSyllable = -4.7f;
constexpr float kNextSpace = -0.4f, kBarePiece = -0.5f, kStrayPiece = -4, kNamePiece = -0.5f, kEnglishPiece = -0.5f;

// The characters of some bytes. Those that are no letters have the base 0.
struct Characters {
  Characters(std::string_view text, size_t begin, size_t end) {
    for (size_t at = begin; at < end;) {
      starts.push_back(at);
      letters.push_back(read_letter(text, at));
      if (!letters.back().base) read_char(text, at);
    }
    starts.push_back(end);
  }

  size_t size() const { return letters.size(); }

  // Visits each word that starts here, and whose capitals allow that it is one.
  template <class Visit>
  void for_each_word(size_t first, int longest, Visit visit) const {
    Word word;
    for (size_t at = first; at < size() && letters[at].base && word.size < longest; ++at) {
      if (word.size && letters[at].upper != letters[at - 1].upper && (letters[at].upper || word.size > 1)) break;
      word.letters[word.size++] = letters[at];
      visit(word, at + 1);
    }
  }

  std::vector<Letter> letters;
  std::vector<size_t> starts;
};

// The best way through the characters by the frequencies of syllables alone. It is far cheaper than a search.
struct RoughCut {
  RoughCut(const Characters& characters, const Lexicon& lexicon)
      : scores(characters.size() + 1, -Sentence::kForbidden), previous(scores.size()) {
    scores[0] = 0;
    for (size_t at = 0; at < characters.size(); ++at) {
      const auto reach = [&](size_t end, float score) {
        if (scores[at] + score > scores[end]) scores[end] = scores[at] + score, previous[end] = at;
      };
      letters += characters.letters[at].base != 0;
      reach(at + 1, characters.letters[at].base ? kStrayLetter : -0.3f);
      characters.for_each_word(at, kLongestSyllable, [&](const Word& word, size_t end) {
        const Spelling& spelling = lexicon.find(word);
        if (spelling.candidates.size() && word.could_be_syllable()) reach(end, spelling.vietnamese);
      });
    }
  }

  float per_letter() const { return scores.back() / float(std::max<size_t>(letters, 1)); }

  float best_stretch(const Characters& characters) const {
    float best = 0, gain = 0;
    for (size_t end = characters.size(); end; end = previous[end]) {
      if (!characters.letters[end - 1].base) continue;
      gain = std::max(0.0f, gain + scores[end] - scores[previous[end]] - kEvenPerLetter * float(end - previous[end]));
      best = std::max(best, gain);
    }
    return best;
  }

  std::vector<float> scores;
  std::vector<size_t> previous;
  size_t letters = 0;
};

bool in_run_without_spaces(const Sentence& sentence, const Token& token) {
  const std::string_view text = sentence.text;
  const auto in_run = [&](size_t at) { return at < text.size() && static_cast<unsigned char>(text[at]) > ' '; };
  size_t begin = token.begin, end = token.end;
  while (in_run(begin - 1) && (token.begin - begin < kReach || is_continuation(text[begin]))) --begin;
  while (in_run(end) && (end - token.end < kReach || is_continuation(text[end]))) ++end;
  if (end - begin < kLongRun) return false;
  const Characters run(text, begin, end);
  // "vui,buồn,giận,thương" has all its syllables apart.
  size_t longest = 0;
  for (size_t at = 0, length = 0; at < run.size(); ++at)
    longest = std::max(longest, length = run.letters[at].base ? length + 1 : 0);
  if (longest < 2 * kLongestSyllable) return false;
  const RoughCut cut(run, sentence.lexicon);
  if (cut.letters < kLongRun || cut.per_letter() < kLeastAmongNames) return false;
  return cut.per_letter() > kLeastPerLetter || cut.best_stretch(run) > kLeastGain;
}

class Splitter {
 public:
  Splitter(const Sentence& sentence, const Evidence& evidence, size_t token, EditLattice& lattice)
      : sentence_(sentence), evidence_(evidence), i_(token), token_(sentence.tokens[token]), lattice_(lattice),
        characters_(sentence.text, token_.begin, token_.end) {}

  // Into syllables alone, as one of the things that the token may be.
  void offer_syllables(float first_score) {
    if (RoughCut(characters_, sentence_.lexicon).per_letter() < kLeastAmongNames) return;
    for (size_t at = 0; at < characters_.size(); ++at) {
      characters_.for_each_word(at, kLongestSyllable, [&](const Word& word, size_t end) {
        if (end - at < characters_.size() && (word.size > 1 || word.marked()))
          add_known(word, at, end, at ? kNextSpace : first_score, true);
        end_row(at, end);
      });
    }
  }

  // Into syllables, names, numbers and signs, with some way across whatever it holds.
  void offer_anything() {
    for (size_t at = 0; at < characters_.size(); ++at) {
      if (!characters_.letters[at].base) {
        at = add_other(at) - 1;
        continue;
      }
      characters_.for_each_word(at, Marks::kMaxLetters, [&](const Word& word, size_t end) {
        add_known(word, at, end, kNextSpace, false);
        if (word.size == 1) {
          lattice_.add(kUnknown, kStrayPiece, {characters_.starts[at], characters_.starts[end]});
        } else if (word.size > 3 && sentence_.lexicon.find(word).in_english && !word.marked()) {
          lattice_.add(kUnknown, sentence_.lexicon.find(word).english + kEnglishPiece, piece(at, end));
        } else if (word.letters[0].upper && !word.marked()) {
          const float letters = float(std::log10(evidence_.known.english.spelling_chance(word)));
          lattice_.add(kUnknown, kNamePiece + std::max(letters, -1.3f * float(word.size + 1)), piece(at, end));
        }
        end_row(at, end);
      });
    }
  }

 private:
  void add_known(const Word& word, size_t at, size_t end, float score, bool syllables_only) {
    const Marks typed(word);
    const float bare = std::max(evidence_[i_].dropped, token_is_bare() ? kBarePiece : -3);
    for_each_candidate(sentence_.lexicon, word, [&](const Candidate& candidate) {
      const bool is_syllable = evidence_.known.spellings.syllable(candidate.word);
      if ((syllables_only && !is_syllable) || (!(candidate.marks == typed) && typed.any())) return;
      // The vocabulary holds short forms and stray letters, which fit anywhere.
      const float odd = !is_syllable && !word.letters[0].upper && word.size < 4 ? -2 : 0;
      lattice_.add(candidate.word, score + odd + (candidate.marks == typed ? 0 : bare), piece(at, end));
    });
  }

  // A number or a sign. Returns where it ends.
  size_t add_other(size_t at) {
    const auto byte = [&](size_t i) { return i < characters_.size() ? sentence_.text[characters_.starts[i]] : ' '; };
    size_t end = at + 1;
    Token other;
    other.kind = is_ascii_digit(byte(at)) ? TokenKind::number
                 : byte(at) & 0x80        ? TokenKind::foreign
                                          : TokenKind::punctuation;
    if (other.kind == TokenKind::number) {
      while (is_ascii_digit(byte(end)) ||
             (!characters_.letters[std::min(end, characters_.size() - 1)].base && is_ascii_digit(byte(end + 1))))
        ++end;
    }
    other.begin = characters_.starts[at];
    other.end = characters_.starts[end];
    // F16, U23 and 5h30 are one word.
    const bool in_code = at && (characters_.letters[at - 1].upper || is_unit(at - 1, at));
    const Edit edit = other.kind == TokenKind::number && !in_code ? piece(at, end) : Edit{other.begin, other.end};
    lattice_.add(sentence_.sign_word(other), 0, edit);
    end_row(at, end);
    return end;
  }

  // It needs a space before it, if a letter or a digit is there.
  Edit piece(size_t at, size_t end) const {
    const size_t begin = characters_.starts[at];
    size_t before = begin - 1;
    while (before < begin && before && is_continuation(sentence_.text[before])) --before;
    const bool touches = begin && (is_ascii_digit(sentence_.text[before]) || read_letter(sentence_.text, before).base ||
                                   (at && characters_.letters[at - 1].base));
    return {begin, characters_.starts[end], touches && !is_unit(at, end) ? kSpacingKind : nullptr};
  }

  // One consonant straight after a number.
  bool is_unit(size_t at, size_t end) const {
    const Letter letter = characters_.letters[at];
    return at && end == at + 1 && letter.base && !letter.vowel() &&
           is_ascii_digit(sentence_.text[characters_.starts[at - 1]]);
  }

  void end_row(size_t at, size_t end) {
    lattice_.end_row(characters_.starts[at],
                     end < characters_.size() ? characters_.starts[end] : sentence_.node(i_ + 1));
  }

  bool token_is_bare() const { return token_.end - token_.begin == characters_.size(); }

  const Sentence& sentence_;
  const Evidence& evidence_;
  const size_t i_;
  const Token& token_;
  EditLattice& lattice_;
  const Characters characters_;
};

bool is_known_syllable(const Sentence& sentence, const Evidence& evidence, size_t i) {
  bool known = false;
  for_each_candidate(sentence.lexicon, sentence.tokens[i].word, [&](const Candidate& candidate) {
    known |= candidate.marks.includes(sentence.readings[i].typed) && evidence.known.spellings.syllable(candidate.word);
  });
  return known;
}

void offer_splits(const Sentence& sentence, const Evidence& evidence, size_t i, bool is_syllable,
                  EditLattice& lattice) {
  const Token& token = sentence.tokens[i];
  const std::string_view typed = token.in(sentence.text);
  const bool is_word = token.kind == TokenKind::word;
  if (token.kind > TokenKind::code || token.kind == TokenKind::number || token.escaped) return;
  if (!is_word && (typed.find_first_of("_\\#@<>{}[]$%&=*") != typed.npos || typed[0] == '/' || typed[0] == '.')) return;
  if (in_run_without_spaces(sentence, token)) {
    lattice.claim(i);
    return Splitter(sentence, evidence, i, lattice).offer_anything();
  }
  if (!is_word || is_syllable || token.word.size < 3 || evidence[i].role == Role::attached) return;
  const RepairWeights& weights = evidence.known.weights;
  float score = evidence.error - weights.glue;
  if (evidence[i].role != Role::ordinary) {
    // VietinBank and Vinamilk are names. Marks, or length, show that a word is none.
    const bool marked = sentence.readings[i].typed.any();
    const int shortest = evidence[i].role == Role::opening ? (marked ? 0 : 9) : marked ? 9 : 14;
    if (token.word.size < shortest) return;
    score -= evidence[i].role == Role::opening ? weights.capital : 3 * weights.capital;
  }
  Splitter(sentence, evidence, i, lattice).offer_syllables(score);
}

// The tokens from `first` on as one syllable, if one of them is none.
void offer_joins(const Sentence& sentence, const Evidence& evidence, size_t first, const std::vector<uint8_t>& whole,
                 EditLattice& lattice) {
  Word joined;
  bool any_broken = false;
  for (size_t i = first; i < sentence.size() && i < first + 3; ++i) {
    const Token& token = sentence.tokens[i];
    if (token.kind != TokenKind::word || lattice.claimed(i) || evidence[i].role == Role::attached) return;
    if (joined.size + token.word.size > kLongestSyllable) return;
    if (i > first && (token.begin != sentence.tokens[i - 1].end + 1 || sentence.text[token.begin - 1] != ' ')) return;
    std::copy_n(token.word.letters, token.word.size, joined.letters + joined.size);
    joined.size += token.word.size;
    any_broken |= !whole[i];
    if (i == first || !any_broken || joined.letter_case() == Case::mixed ||
        (joined.letter_case() == Case::upper && !evidence.shouted))
      continue;
    const Marks typed(joined);
    if (typed.tone && typed.tone_position < 0) return;
    std::string spelled;
    joined.append_to(spelled);
    const std::string* text = lattice.keep(std::move(spelled));
    for_each_candidate(sentence.lexicon, joined, [&](const Candidate& candidate) {
      if (!evidence.known.spellings.syllable(candidate.word) || (typed.any() && !(candidate.marks == typed))) return;
      const float score = (candidate.marks == typed ? 0 : evidence[first].dropped) - evidence.known.weights.split;
      lattice.add(candidate.word, score, {sentence.tokens[first].begin, token.end, kSpacingKind, nullptr, text});
    });
    lattice.end_row(sentence.node(first), sentence.node(i + 1));
  }
}

}  // namespace

size_t cut_between_syllables(std::string_view text, size_t near, const Lexicon& lexicon) {
  size_t begin = near - 2 * kReach, end = near;
  while (is_continuation(text[begin]) && begin < near - kReach) ++begin;
  while (is_continuation(text[end]) && end > near - 4) --end;
  const Characters characters(text, begin, end);
  const RoughCut cut(characters, lexicon);
  size_t at = characters.size();
  for (int syllables = 0; syllables < 3 && at; ++syllables) at = cut.previous[at];
  return characters.starts[at];
}

void offer_spaces(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice) {
  if (!evidence.known.kinds.spacing) return;
  std::vector<uint8_t> whole(sentence.size());
  for (size_t i = 0; i < sentence.size(); ++i) {
    whole[i] = sentence.readings[i].spelling && is_known_syllable(sentence, evidence, i);
    if (!lattice.claimed(i)) offer_splits(sentence, evidence, i, whole[i], lattice);
    // The vocabulary holds a few fragments, such as ết.
    if (sentence.readings[i].typed.any() && sentence.model.prob(0, evidence[i].word) < kRareSyllable) whole[i] = false;
  }
  for (size_t i = 0; i + 1 < sentence.size(); ++i) offer_joins(sentence, evidence, i, whole, lattice);
}

}  // namespace chuviet
