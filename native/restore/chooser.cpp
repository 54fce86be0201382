#include "restore/chooser.h"

#include <algorithm>
#include <cmath>

namespace chuviet {
namespace {

constexpr size_t kMaxTokens = 512;  // a longer sentence is cut, so time and memory stay linear

// These are fixed values: no recipe tunes them, and the weights were tuned with them in place.
constexpr float kMaxEnglishOdds = 2.5f;  // one borrowed word is no evidence that its neighbours are English
constexpr float kProperOdds = 3;         // for a name's letters, over those of English words such as Do My Van
constexpr float kAtStart = 0.3f, kAtBreak = 0.7f;  // shares of english_switch: first in a sentence, and beside a sign or a name
constexpr float kFirstMarkCost = 0.2f;             // for each word that gains marks in a sentence that has some

// log10 of the chance that a writer who drops marks at some unknown rate dropped just these.
double log_beta(size_t dropped, size_t kept) {
  double odds = 0;
  for (size_t i = 1; i <= dropped; ++i) odds += std::log10(double(i) / double(kept + i));
  return odds - std::log10(double(dropped + kept + 1));
}

// What is quoted or bracketed is often bare on purpose: a command, a foreign phrase, an English name.
bool encloses(std::string_view sign) { return is_one_of(sign[0], "\"'()[]") || sign == "“" || sign == "”" || sign == "‘" || sign == "’"; }

// Shorter words that are no syllables are mostly chat's: ko, dc, mik.
bool is_foreign(const Word& word, const Reading& reading) { return word.size >= 4 && !reading.stretched && !word.could_be_syllable(); }

// An initial or an abbreviation, as in Đ/c, fits either language. After a detached apostrophe it is English: it 's.
bool is_lone_consonant(const Sentence& sentence, size_t token) {
  const Word& word = sentence.tokens[token].word;
  const std::string_view before = token ? sentence.tokens[token - 1].in(sentence.text) : "";
  return word.size == 1 && !word.letters[0].vowel() && before != "'" && before != "’";
}

}  // namespace

Chooser::Chooser(const Restorer& restorer, std::string_view text, const SearchOptions& search, const std::vector<Token>* tokens)
    : restorer_(restorer), search_(search), reader_(text, kMaxTokens, SentenceReader::Escapes::skipped, tokens),
      decoder_(restorer.model),
      sentence_(restorer.model, restorer.lexicon,
                std::min(0.0f, restorer.weights.unknown_word - restorer.model.prob(0, kUnknown)), text) {
  if (restorer.network) network_scores_.emplace(restorer.network, text, kMaxTokens, restorer.field == Field::address);
}

bool Chooser::next_tokens() {
  if (!reader_.next(sentence_.tokens)) return false;
  sentence_.read();
  decode(0);
  return true;
}

bool Chooser::next_marks() {
  if (!reader_.next(sentence_.tokens)) return false;
  split_glued(sentence_.text, sentence_.tokens, sentence_.glued_runs);
  sentence_.read();
  if (network_scores_) {
    float* scores = network_scores_->next(sentence_.size());
    if (restorer_.topic_scorer) restorer_.topic_scorer->add_scores(sentence_, scores);
    sentence_.network_scores = scores;
  }
  choose();
  if (restorer_.knows_english && find_english()) choose();
  return true;
}

void Chooser::price_rivals() {
  if (rivals_cost_) decode(*rivals_cost_);
}

void Chooser::decode(float mark_cost) {
  rivals_cost_.reset();
  sentence_.mark_cost = mark_cost;
  lattice_.clear(sentence_.size());
  for (const auto& source : restorer_.sources) source->offer(sentence_, lattice_);
  lattice_.close(sentence_.node(0), sentence_.node(sentence_.size()));
  best_ = decoder_.decode(lattice_.words(), search_);

  step_tokens_.resize(best_.arcs.size());
  marking_steps_.assign(sentence_.size(), kNone);
  for (uint32_t step = 0, token = 0; step < best_.arcs.size(); ++step) {
    const Edit& edit = lattice_.edits()[best_.arcs[step]];
    while (token + 1 < sentence_.size() && sentence_.tokens[token].end <= edit.begin) ++token;
    step_tokens_[step] = token;
    if (edit.marks) marking_steps_[token] = step;
  }
}

void Chooser::choose() {
  if (sentence_.marked_words) weigh_changes();
  else decode(0);
}

// A sentence with marks is either finished or typed by someone who drops some. Changes are made
// only if they make it enough likelier to pay for the second explanation.
void Chooser::weigh_changes() {
  for (Reading& reading : sentence_.readings) reading.in_bare_clause = false;
  decode(kFirstMarkCost);
  size_t dropped = 0, kept = 0;
  for (size_t i = 0; i < sentence_.size(); ++i) {
    if (is_free_choice(i)) ++dropped;
    else kept += sentence_.readings[i].typed.any() || sentence_.tokens[i].escaped;
  }
  const float margin = restorer_.weights.accented_margin, slip_cost = margin - float(log_beta(1, kept));
  if (!dropped) {
    rivals_cost_ = slip_cost;
    return;
  }
  const double changed_score = best_.score + kFirstMarkCost * double(dropped);
  std::vector<float> gains = scores_by_token();
  std::vector<bool> changed(sentence_.size());
  for (size_t i = 0; i < changed.size(); ++i) changed[i] = is_free_choice(i);

  decode(Sentence::kForbidden);
  const std::vector<float> as_typed = scores_by_token();
  for (size_t i = 0; i < changed.size(); ++i) gains[i] += kFirstMarkCost * float(changed[i]) - as_typed[i];
  find_bare_clauses(gains, changed);
  if (changed_score - best_.score + log_beta(dropped, kept) >= margin) {
    // The fewer were dropped, the likelier it is that any other bare word is meant.
    decode(kFirstMarkCost + 2 * std::max(0.0f, std::log10(float(kept + 1) / float(2 * dropped))));
  } else {
    decode(slip_cost);
  }
}

// Whether the best path adds marks to a token, other than by the user's list.
bool Chooser::is_free_choice(size_t token) const {
  const uint32_t step = marking_steps_[token];
  return step != kNone && lattice_.edits()[best_.arcs[step]].kind != kPhraseKind;
}

std::vector<float> Chooser::scores_by_token() const {
  std::vector<float> scores(sentence_.size());
  for (size_t step = 0; step < step_tokens_.size(); ++step) scores[step_tokens_[step]] += best_.steps[step];
  return scores;
}

// A third explanation: one clause, between signs, was typed or pasted without any marks.
void Chooser::find_bare_clauses(const std::vector<float>& gains, const std::vector<bool>& changed) {
  for (size_t first = 0, end = 0; first < sentence_.size(); first = end + 1) {
    size_t dropped = 0;
    bool bare = true, in_lower_case = false;
    float gain = 0;
    for (end = first; end < sentence_.size() && sentence_.tokens[end].kind < TokenKind::punctuation; ++end) {
      bare &= !sentence_.readings[end].typed.any() && !sentence_.tokens[end].escaped;
      dropped += changed[end];
      in_lower_case |= changed[end] && !sentence_.tokens[end].word.letters[0].upper;
      gain += gains[end];
    }
    if (first && encloses(sentence_.tokens[first - 1].in(sentence_.text))) continue;
    if (end < sentence_.size() && encloses(sentence_.tokens[end].in(sentence_.text))) continue;
    const bool may_be_foreign_name = dropped < 2 && !in_lower_case;
    if (!bare || may_be_foreign_name || gain < restorer_.weights.clause_margin) continue;
    for (size_t i = first; i < end; ++i) sentence_.readings[i].in_bare_clause = true;
  }
}

// The best path's names and places, if their letters are clearly Vietnamese. Either language may hold them, so they
// keep their marks in English, and say nothing of their neighbours.
void Chooser::find_proper_nouns() {
  proper_.assign(sentence_.size(), false);
  float odds = 0;
  for (size_t step = 0, first = 0; step < step_tokens_.size(); ++step) {
    const size_t token = step_tokens_[step];
    const Edit& edit = lattice_.edits()[best_.arcs[step]];
    const Spelling* spelling = sentence_.readings[token].spelling;
    if (!spelling || (edit.kind != kNameKind && edit.kind != kPlaceKind)) {
      first = token + 1, odds = 0;
      continue;
    }
    odds += spelling->vietnamese - spelling->english;
    const bool is_initial = edit.marks && sentence_.tokens[token].word.size == 1 && edit.kind == kPlaceKind;  // the Đ. of a street
    if (odds > kProperOdds || is_initial || proper_[first]) std::fill(proper_.begin() + first, proper_.begin() + token + 1, true);
  }
}

// Viterbi over two states, Vietnamese and English. `lead` is how far the English one is ahead.
// A word that gained marks must be likelier with them, in its context, than it is in English.
// Returns whether any such word is English after all.
bool Chooser::find_english() {
  enum { kEntered = 1, kLeft = 2 };
  const RestorerWeights& weights = restorer_.weights;
  std::vector<Reading>& readings = sentence_.readings;
  switches_.assign(readings.size(), 0);
  float lead = -weights.english_switch * kAtStart;
  find_proper_nouns();
  for (size_t i = 0; i < readings.size(); ++i) {
    const Reading& reading = readings[i];
    const bool at_name = i && (reading.letter_case == kCapitalised) != (readings[i - 1].letter_case == kCapitalised);
    const bool at_break = at_name || !reading.spelling || (i && !readings[i - 1].spelling);
    const float cost = weights.english_switch * (at_break ? kAtBreak : 1);
    switches_[i] = (lead < -cost ? kEntered : 0) | (lead > cost ? kLeft : 0);
    lead = std::clamp(lead, -cost, cost);
    const uint32_t step = marking_steps_[i];
    if (reading.typed.any()) {
      lead = -Sentence::kForbidden;
    } else if (reading.spelling && !proper_[i] && !is_lone_consonant(sentence_, i)) {
      const float vietnamese =
          step == kNone ? reading.spelling->vietnamese : best_.steps[step] - lattice_.words().scores()[best_.arcs[step]];
      const float odds = std::min(reading.spelling->english - vietnamese, kMaxEnglishOdds);
      // The list of English words is short, and Vietnamese text quotes many that it lacks.
      const bool unlisted = odds < 0 && step == kNone && is_foreign(sentence_.tokens[i].word, reading);
      lead += (unlisted ? 0 : odds) - weights.english_bias;
    }
  }
  bool english = lead > 0, mistaken = false;
  for (size_t i = readings.size(); i--;) {
    readings[i].english = english && !proper_[i];
    mistaken |= readings[i].english && marking_steps_[i] != kNone;
    english = english ? !(switches_[i] & kEntered) : (switches_[i] & kLeft) != 0;
  }
  return mistaken;
}

}  // namespace chuviet
