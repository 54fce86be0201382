// Each word with any marks at all, at the cost of having typed its own for them.
#include "repair/sources/sources.h"

namespace chuviet {
namespace {

constexpr float kFurthest = 10;  // log10: the n-grams never make up for more

void add_forms(const Sentence& sentence, const Evidence& evidence, size_t i, EditLattice& lattice) {
  const Token& token = sentence.tokens[i];
  const Reading& reading = sentence.readings[i];
  const MarkCosts& costs = evidence.known.weights.final;
  const float* network = sentence.network(i);
  const float as_typed = std::max(network[reading.typed.mark_class()], -costs.distrust);
  const bool may_mend = evidence[i].role == Role::ordinary || evidence[i].role == Role::opening;
  const float capital = evidence[i].role == Role::opening ? evidence.known.weights.capital : 0;
  const bool well_spelled = token.word.well_spelled(), misplaced = may_mend && reading.typed.tone && !well_spelled;
  bool is_known = false;
  for_each_candidate(sentence.lexicon, token.word, [&](const Candidate& candidate) {
    const float letter_case = candidate.case_scores[reading.letter_case];
    const bool is_syllable = evidence.known.spellings.syllable(candidate.word);
    const Edit edit{token.begin, token.end, kMarksKind, &candidate.marks};
    if (candidate.marks == reading.typed) {
      is_known = true;
      return lattice.add(candidate.word, letter_case + as_typed,
                         misplaced && is_syllable ? edit : Edit{token.begin, token.end});
    }
    const bool adds = candidate.marks.includes(reading.typed);
    // Đắk is no regular syllable, but the đc of chat is no word at all.
    if (adds ? !is_syllable && !token.word.letters[0].upper : !may_mend || !is_syllable) return;
    const float score = network[candidate.mark_class] + evidence.mark_score(i, reading.typed, candidate.marks, costs) -
                        (adds ? 0 : capital);
    if (!well_spelled || score > as_typed - kFurthest) lattice.add(candidate.word, letter_case + score, edit);
  });
  add_as_english(sentence, evidence, i, as_typed / 2, lattice);
  if (is_known) return;
  const float odd = may_mend && !token.word.syllable() ? 2 : 0;
  lattice.add(kUnknown, as_typed + as_unknown(sentence, -costs.unknown - odd), {token.begin, token.end});
}

}  // namespace

// French has marks too, but on no Vietnamese syllable.
bool in_another_language(const Sentence& sentence) {
  size_t words = 0, foreign = 0;
  for (const Token& token : sentence.tokens) {
    if (token.kind > TokenKind::foreign) continue;
    const bool is_word = token.kind == TokenKind::word;
    if (is_word && token.word.marked() && token.word.could_be_syllable()) return false;
    ++words;
    foreign += !is_word || !token.word.could_be_syllable();
  }
  return foreign > 2 && 5 * foreign > 2 * words;
}

void offer_mended_marks(const Sentence& sentence, const Evidence& evidence, EditLattice& lattice) {
  if (in_another_language(sentence)) return;
  for (size_t i = 0; i < sentence.size(); ++i) {
    const Token& token = sentence.tokens[i];
    const Reading& reading = sentence.readings[i];
    const bool is_underrated = evidence[i].form && evidence[i].form->expansions.empty();
    const bool fixed = evidence[i].role == Role::kept || is_underrated ||
                       !reading.spelling || reading.stretched || token.word.letter_case() == Case::mixed ||
                       (evidence[i].role == Role::attached && token.word.size == 1);
    if (fixed) add_as_typed(sentence, evidence, i, 0, lattice);
    else add_forms(sentence, evidence, i, lattice);
    lattice.end_row(token.begin, sentence.node(i + 1));
  }
}

}  // namespace chuviet
