// A person's name, spelled from its own letters alone, so that it comes out the same wherever it stands.
// The context and the network only judge whether a name stands there, and how long it is.
#include <algorithm>
#include <cmath>

#include "restore/sources/name_spellings.h"
#include "restore/sources/titles.h"

namespace chuviet {
namespace {

using Role = NameModel::Role;

constexpr size_t kLongest = NameSpellings::kLongest;
// The values from here on are log10, and set by judgement. The weight `names` is tuned with them in place.
constexpr float kLengths[kLongest + 1] = {0, -0.3f, -0.6f, -0.15f, -0.6f, -1.8f};
constexpr float kNameAsLine = -1;       // of short lines, those that are a name or a part of one
// If the user says that they are: for one word, for more that make a usual name, and if only some have capitals.
// These three and the next were tuned on dev names beside other short lines.
constexpr float kWordInField = 6, kNameInField = 2, kPartlyLower = -4;
constexpr float kFamilyLast = 0.02f;    // the share of a field's names that are in the Western order
constexpr float kLeastFamily = -4;      // a rarer family name starts no search inside a line
constexpr float kLeastOdds = 1.5f;      // nor do letters that are barely likelier as a name than as prose
constexpr float kCapitalOdds = 0.5f;    // what each capital adds to those odds
constexpr float kCommonFamily = -1.5f;  // starts a name of two syllables that recurs in capitals; a rarer one spoils prose
constexpr float kLostContext = 1;       // what the word after a name loses by not seeing it
constexpr float kCutShort = -2;         // for a name that ends inside a run of capitalised words
constexpr float kUsualSyllable = -2.5f, kRareSyllable = -3.2f;  // a name's mean chance for each syllable
constexpr float kLowerShare = 0.3f;     // of the weight, for a name in lower case inside a line
constexpr float kEcho = 2, kTypedEcho = 10;  // for a spelling that the sentence has elsewhere, guessed or typed
constexpr size_t kEchoTokens = 48;
constexpr std::string_view kCellBreak = "\xE2\x80\x88";  // CELL_BREAK in tasks/restorer/_spellings.py

bool has_capital(const Sentence& sentence, size_t token) {
  return sentence.readings[token].spelling && sentence.tokens[token].word.letters[0].upper;
}

class Names : public Source {
 public:
  Names(std::string_view model, const RestorerWeights& weights, bool is_name)
      : model_(model), bonus_(weights.names), sharpness_(weights.sharpness), is_name_(is_name) {}

 private:
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    // A bank's capitals around a note say nothing of how its writer types names, but a writer's own capitals do.
    const bool writes_capitals = !is_name_ && std::any_of(sentence.readings.begin(), sentence.readings.end(),
                                                          [](const Reading& reading) { return reading.letter_case == kCapitalised; });
    for (size_t first = 0; first < sentence.size(); ++first) {
      if (writes_capitals && sentence.readings[first].letter_case == kLowerAmongCapitals) continue;
      const NameModel::Syllable* family = syllable_at(sentence, first);
      if (!family || family->log_shares[NameModel::kFamily] < kLeastFamily) continue;
      const bool is_common = family->log_shares[NameModel::kFamily] > kCommonFamily;
      float odds = odds_as(sentence, first, *family, NameModel::kFamily);
      for (size_t last = first + 1; last < std::min(first + kLongest, sentence.size()); ++last) {
        const NameModel::Syllable* syllable = syllable_at(sentence, last);
        if (!syllable || (last > first + 1 && syllable == family && syllable == syllable_at(sentence, last - 1))) break;
        const size_t size = last + 1 - first;
        const bool may_be_name = size > 2 || (is_common && has_case(sentence, last, Case::upper));
        if (may_be_name && size < sentence.size() && odds + odds_as(sentence, last, *syllable, NameModel::kGiven) > kLeastOdds) {
          offer_in_text(sentence, first, size, lattice);
        }
        odds += odds_as(sentence, last, *syllable, NameModel::kMiddle);
      }
    }
    if (sentence.size() && sentence.size() <= kLongest) offer_as_line(sentence, lattice);
    if (is_name_ && sentence.size() > 1 && sentence.size() <= kLongest + 1) offer_after_title(sentence, lattice);
  }

  const NameModel::Syllable* syllable_at(const Sentence& sentence, size_t token) const {
    return sentence.readings[token].spelling ? model_.find(sentence.tokens[token].word) : nullptr;
  }

  static float odds_as(const Sentence& sentence, size_t token, const NameModel::Syllable& syllable, Role role) {
    const bool capital = sentence.tokens[token].word.letters[0].upper;
    return syllable.log_shares[role] - sentence.readings[token].spelling->vietnamese + (capital ? kCapitalOdds : 0);
  }

  static bool has_case(const Sentence& sentence, size_t token, Case letter_case) {
    return token < sentence.size() && sentence.readings[token].spelling && sentence.tokens[token].word.letter_case() == letter_case;
  }

  bool is_usual_given_name(const Sentence& sentence, size_t token) const {
    const NameModel::Syllable* syllable = token < sentence.size() ? syllable_at(sentence, token) : nullptr;
    return syllable && syllable->log_shares[NameModel::kGiven] > kUsualSyllable;
  }

  // Whether the letter case says that a name goes on past this token.
  bool goes_on(const Sentence& sentence, size_t last) const {
    if (has_case(sentence, last, Case::title)) return has_case(sentence, last + 1, Case::title);
    return has_case(sentence, last + 1, Case::upper) && has_case(sentence, last, Case::upper) &&
           has_case(sentence, last + 2, Case::lower) && is_usual_given_name(sentence, last + 1);
  }

  void offer_in_text(const Sentence& sentence, size_t first, size_t size, EditLattice& lattice) const {
    const auto case_of = [&](size_t token) { return sentence.tokens[token].word.letter_case(); };
    const size_t end = first + size;
    for (size_t i = first + 1; i < end; ++i) {
      if (case_of(i) != case_of(first + 1) || (case_of(i) != Case::lower && case_of(i) != case_of(first))) return;
    }
    NameSpellings spellings(model_, sentence, first, size, false);
    spellings.add(NameModel::kFamily, NameModel::kGiven, 1);
    const bool cut_short = goes_on(sentence, end - 1);
    const float extra = cut_short ? kCutShort : case_of(end - 1) == Case::lower ? kLowerShare * bonus(spellings) : bonus(spellings);
    const bool surely = size > 2 && extra > bonus_ / 2 && has_capital(sentence, end - 1);
    const bool recurs = !cut_short && echo(sentence, first, size, spellings, surely, lattice);
    if (size == 2 && !recurs) return;
    const float repeated = !recurs ? 0 : has_capital(sentence, end - 1) ? bonus_ : bonus(spellings);
    add_chain(sentence, first, spellings, kLengths[size] + kLostContext + extra + repeated, false, lattice);
  }

  // Whether the same letters stand elsewhere in the sentence. A spelling that was typed here is offered there, and
  // so is the given name, if this is `surely` a name.
  bool echo(const Sentence& sentence, size_t first, size_t size, const NameSpellings& spellings, bool surely, EditLattice& lattice) const {
    const size_t last = first + size - 1;
    const auto same = [&](size_t one, size_t other) {
      return std::max(one, other) < sentence.size() && sentence.readings[one].spelling == sentence.readings[other].spelling;
    };
    const bool typed = sentence.has_marks(first, size);
    bool recurs = false;
    for (size_t at = last - std::min(last, kEchoTokens); at < std::min(last + kEchoTokens, sentence.size()); ++at) {
      if (!same(at, last) || (at >= first && at < last + size) || !sentence.readings[at].spelling->key) continue;
      size_t shared = 1;
      while (shared < size && shared <= at && same(at - shared, last - shared)) ++shared;
      const size_t start = at + 1 - shared;
      std::vector<const Marks*> marks;
      if (shared == size && !sentence.has_marks(start, size)) {
        for (size_t i = first; typed && i <= last; ++i) marks.push_back(&sentence.readings[i].typed);
        // If just one more syllable recurs with it, that is the rest of the name.
        recurs |= !(same(at + 1, last + 1) && !same(at + 2, last + 2) && is_usual_given_name(sentence, at + 1));
      } else if (surely && shared == 1 && has_capital(sentence, at) && at && !has_capital(sentence, at - 1)) {
        marks.push_back(&spellings.best_at(size - 1).form->marks);
      }
      if (!marks.empty()) offer_spelling(sentence, start, marks, (typed ? kTypedEcho : kEcho) / sharpness_, kNameKind, lattice);
    }
    return recurs;
  }

  void offer_as_line(const Sentence& sentence, EditLattice& lattice) const {
    const size_t size = sentence.size();
    bool capitals = true;
    for (size_t i = 0; i < size; ++i) {
      if (!syllable_at(sentence, i)) return;
      capitals &= sentence.tokens[i].word.letters[0].upper;
    }
    // A full stop, or lower case, makes one or two words a reply.
    if (size < 3 && !is_name_ && (!capitals || sentence.tokens.size() > size)) return;
    const bool full = size > 2 && !is_name_;
    if (full && syllable_at(sentence, 0)->log_shares[NameModel::kFamily] < kLeastFamily) return;
    NameSpellings spellings(model_, sentence, 0, size, is_name_);
    if (size == 1) {
      spellings.add(NameModel::kFamily, NameModel::kFamily, 0.45);
      spellings.add(NameModel::kMiddle, NameModel::kMiddle, 0.1);
      spellings.add(NameModel::kGiven, NameModel::kGiven, 0.45);
    } else {
      const double part = size == 2 ? 0.3 : full ? 0 : 0.01;
      spellings.add(NameModel::kFamily, NameModel::kGiven, 1 - 2 * part);
      spellings.add(NameModel::kFamily, NameModel::kMiddle, part);
      spellings.add(NameModel::kMiddle, NameModel::kGiven, part);
      if (is_name_) spellings.add(NameModel::kGiven, NameModel::kFamily, kFamilyLast);
    }
    const float extra = is_name_ ? field_bonus(sentence, spellings) : full ? bonus(spellings) : 0;
    add_chain(sentence, 0, spellings, kNameAsLine + kLengths[size] + extra, true, lattice);
  }

  void offer_after_title(const Sentence& sentence, EditLattice& lattice) const {
    const size_t size = sentence.size() - 1;
    // A word that has a cell of the row to itself is a family name, and so is one before Thị, as in Bế Thị Lan.
    if (sentence.text.substr(sentence.tokens[0].end, kCellBreak.size()) == kCellBreak) return;
    if (size > 1 && sentence.readings[1].spelling && sentence.tokens[1].word.bare() == "thi") return;
    for (size_t i = 1; i <= size; ++i) {
      if (!syllable_at(sentence, i)) return;
    }
    const Title* title = sentence.readings[0].spelling ? find_title(sentence.tokens[0].word) : nullptr;
    const auto arc = title ? allowed_arc(sentence, 0, title->marks, kNameKind, lattice) : std::nullopt;
    if (!arc) return;
    NameSpellings spellings(model_, sentence, 1, size, true);
    const double called = size == 1 ? 1 : size == 2 ? 0.7 : 0.01;  // without the family name
    spellings.add(NameModel::kMiddle, NameModel::kGiven, called, title->women);
    spellings.add(NameModel::kFamily, NameModel::kGiven, 1 - called, title->women);
    const float score = kNameAsLine + title->log_share + kLengths[size] + field_bonus(sentence, spellings);
    add_chain(sentence, 1, spellings, score, true, lattice, &*arc);
  }

  // 1 for a usual name, and 0 for one whose syllables are rare.
  static float usualness(const NameSpellings& spellings) {
    const float each = spellings.log_chance / float(spellings.choices.size());
    return std::clamp((each - kRareSyllable) / (kUsualSyllable - kRareSyllable), 0.0f, 1.0f);
  }

  float bonus(const NameSpellings& spellings) const { return bonus_ * usualness(spellings); }

  // A list of customers also holds shops, notes and totals, which must not be bent into names.
  float field_bonus(const Sentence& sentence, const NameSpellings& spellings) const {
    const bool partly_lower = std::any_of(sentence.readings.begin(), sentence.readings.end(), [](const Reading& reading) {
      return reading.letter_case == kLowerAmongCapitals || reading.letter_case == kLowerAfterFirst;
    });
    const float named = sentence.size() == 1 ? kWordInField : kNameInField * usualness(spellings);
    return named + bonus(spellings) + (partly_lower ? kPartlyLower : 0);
  }

  // Each row holds all the forms of its token, but shows the n-grams the best one, and takes back what they will say
  // of it. A name inside a line keeps their score for its first word, which is how the context speaks.
  void add_chain(const Sentence& sentence, size_t first, const NameSpellings& spellings, float score, bool whole_line,
                 EditLattice& lattice, const EditLattice::Arc* title = nullptr) const {
    if (std::isinf(spellings.log_chance)) return;
    const size_t size = spellings.choices.size();
    std::vector<std::vector<EditLattice::Arc>> rows(size);
    State state;
    if (whole_line) sentence.model.step(state, kBegin, state);
    if (title) score -= sentence.model.step(state, title->word, state).prob;
    for (size_t i = 0; i < size; ++i) {
      const auto& choices = spellings.choices[i];
      const auto& best = spellings.best_at(i);
      const EditLattice::Arc& shown = best.arc;
      const bool may_gain_marks = spellings.unfinished || sentence.may_gain_marks(first + i);
      const float cost_of_marks = spellings.unfinished ? 0 : sentence.cost_of_marks(first + i);
      if (lattice.claimed(first + i) || (shown.edit.marks && !may_gain_marks)) return;
      // The n-grams know Thanh Thúy, and would let a name that stops at Thanh spell the syllable after it.
      const WordId word = i + 1 == size && !whole_line ? kUnknown : shown.word;
      float network = -Sentence::kForbidden;
      for (const NameSpellings::Choice& choice : choices) {
        if (!choice.total) continue;
        const EditLattice::Arc& arc = choice.arc;
        if (arc.edit.marks && !may_gain_marks) continue;
        network = std::max(network, sentence.network(first + i)[choice.form->marks.mark_class()]);
        const float odds = &choice == &best ? 0 : std::min(float(std::log10(choice.total / best.total)), -0.01f);
        rows[i].push_back({word, odds / sharpness_ - (arc.edit.marks ? cost_of_marks : 0), arc.edit});
      }
      const float ngrams = sentence.model.step(state, word, state).prob;
      score += network - ngrams;
      if (i) continue;
      score += spellings.log_chance;
      if (whole_line) continue;
      // Of the times that this word is used, the share in which it is a family name.
      const float family = std::log10(model_.share(*best.form, NameModel::kFamily));
      score += ngrams - family + std::min(0.0f, NameSpellings::kNamesInText + family - ngrams);
    }
    if (whole_line) score -= sentence.model.step(state, kEnd, state).prob;
    for (EditLattice::Arc& arc : rows[0]) arc.score += score;
    if (title) rows.insert(rows.begin(), {*title});
    lattice.add_chain(sentence.node(title ? first - 1 : first), sentence.node(first + size), rows);
  }

  const NameModel model_;
  const float bonus_, sharpness_;
  const bool is_name_;
};

}  // namespace

std::shared_ptr<const Source> name_source(std::string_view model, const RestorerWeights& weights, bool is_name) {
  return std::make_shared<Names>(model, weights, is_name);
}

}  // namespace chuviet
