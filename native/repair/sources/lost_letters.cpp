// Text from a PDF whose font lacked some letters: "Quyt đnh" for "Quyết định".
#include <cmath>

#include "repair/sources/sources.h"

namespace chuviet {
namespace {

// In log10, and not tuned: the odds against such a sentence, and the most that one word can say either way.
constexpr float kPriorOdds = -4.5f, kMostEvidence = 3;
constexpr float kInCode = -2.5f;  // for a letter lost from what looks like a unit, and twice that from an acronym

// How much likelier the sentence's words are after this loss than as anything else.
float odds_of_loss(const Sentence& sentence, const Evidence& evidence, size_t loss) {
  float total = 0, strongest = 0;
  // Chat has short forms too, but then its other marked words would seldom all be of the surviving kind.
  const float as_form = std::min(0.2f + 0.25f * float(sentence.marked_words), 1.2f);
  for (size_t i = 0; i < sentence.size() && total > 3 * kPriorOdds; ++i) {
    const Reading& reading = sentence.readings[i];
    if (!reading.spelling || evidence[i].role == Role::acronym || evidence[i].role == Role::attached) continue;
    const Word& word = sentence.tokens[i].word;
    const double english = reading.typed.any() ? 0 : std::pow(10.0, reading.spelling->english - 2);
    double damaged = 1e-8 + english, sound = 1e-8 + 10 * english;
    for (const WordId meant : evidence.known.spellings.before_loss(loss, word))
      damaged += std::pow(10.0, sentence.model.prob(0, meant));
    for_each_candidate(sentence.lexicon, word, [&](const Candidate& candidate) {
      const bool fits = candidate.marks == reading.typed || (!sentence.marked_words && !reading.typed.any());
      const double chance = fits ? std::pow(10.0, sentence.model.prob(0, candidate.word)) : 0;
      sound += chance;
      if (!evidence.known.spellings.syllable(candidate.word)) damaged += chance;  // a foreign word loses nothing
    });
    const float odds =
        std::clamp(float(std::log10(damaged / sound)), -kMostEvidence, evidence[i].form ? as_form : kMostEvidence);
    total += odds;
    strongest = std::max(strongest, odds);
  }
  return strongest > 1 ? total : 0;  // many weak signs may only be one word repeated
}

}  // namespace

void offer_lost_letters(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice) {
  if (!evidence.known.kinds.marks || sentence.decomposed) return;
  const std::string_view span =
      sentence.text.substr(sentence.node(0), sentence.node(sentence.size()) - sentence.node(0));
  if (span.find("\xE1\xBA") != span.npos || span.find("\xE1\xBB") != span.npos) return;  // U+1E80 to U+1EFF survived
  const float first = odds_of_loss(sentence, evidence, 0), second = odds_of_loss(sentence, evidence, 1) - 1;
  if (std::max(first, second) + kPriorOdds < 0) return;
  for (size_t i = 0; i < sentence.size(); ++i) {
    const Token& token = sentence.tokens[i];
    if (lattice.claimed(i) || !sentence.readings[i].spelling) continue;
    lattice.claim(i);
    add_as_typed(sentence, evidence, i, 0, lattice);
    const std::string typed = folded(token.word);
    for (const WordId meant : evidence.known.spellings.before_loss(second > first, token.word)) {
      const std::string* text = evidence.known.spellings.syllable(meant);
      const bool may_be_whole = evidence[i].role == Role::acronym || evidence[i].role == Role::attached;
      const float score = may_be_whole ? kInCode * (1 + (evidence[i].role == Role::acronym)) : 0;
      if (*text != typed) lattice.add(meant, score, {token.begin, token.end, kMarksKind, nullptr, text});
    }
    lattice.end_row(token.begin, sentence.node(i + 1));
  }
}

}  // namespace chuviet
