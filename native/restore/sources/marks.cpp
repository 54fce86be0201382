// Each word with every set of marks that the vocabulary knows for its letters, and any other token as it is.
#include "restore/sources/source.h"

namespace chuviet {
namespace {

void add_forms(const Sentence& sentence, size_t position, const Marks* listed, EditLattice& lattice) {
  static constexpr float kNoScores[Marks::kClasses] = {};
  const Reading& reading = sentence.readings[position];
  const Token& token = sentence.tokens[position];
  const Word& word = token.word;
  const float* network = sentence.network_scores ? sentence.network_scores + position * Marks::kClasses : kNoScores;
  const bool untouchable = word.letter_case() == Case::mixed || word.size > Marks::kMaxLetters ||
                           (reading.typed.tone && reading.typed.tone_position < 0);
  const bool frozen = untouchable || listed || !sentence.may_gain_marks(position);
  // The marks that the word has unless a candidate adds more.
  const Marks* given = listed && !untouchable && !(*listed == reading.typed) ? listed : nullptr;
  const Marks least = given ? *given : reading.typed;
  const Range candidates = reading.spelling->candidates;
  Edit edit{token.begin, token.end, listed ? kPhraseKind : kMarksKind};
  bool is_known = false, has_forms = false;
  for (uint32_t index = candidates.begin; index < candidates.end; ++index) {
    const Candidate& candidate = sentence.lexicon.candidate(index);
    float score = candidate.case_scores[reading.letter_case] + network[candidate.mark_class];
    if (reading.stretched) {  // it stays as typed, but its neighbours see the word that it stands for
      edit.marks = nullptr;
    } else if (candidate.marks == least) {
      edit.marks = given;
      is_known = true;
    } else if (!frozen && candidate.marks.includes(least) &&
               (!candidate.abbreviation || (word.letters[0].upper && word.size > 1))) {
      edit.marks = &candidate.marks;
      score -= sentence.mark_cost;
    } else {
      continue;
    }
    lattice.add(candidate.word, score, edit);
    has_forms = true;
  }
  if (is_known || (reading.spelling->common && has_forms && !least.any())) return;
  // The word may be right as typed, and only unknown.
  edit.marks = given;
  lattice.add(kUnknown, sentence.unknown_score + network[least.mark_class()], edit);
}

class MarkSource : public Source {
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    for (size_t i = 0, size = sentence.size(); i < size; ++i) {
      if (!lattice.claimed(i)) offer_marks(sentence, i, nullptr, lattice);
    }
  }
};

}  // namespace

void offer_marks(const Sentence& sentence, size_t position, const Marks* listed, EditLattice& lattice) {
  const Token& token = sentence.tokens[position];
  if (sentence.readings[position].spelling) add_forms(sentence, position, listed, lattice);
  else lattice.add(sentence.model.vocabulary().id(token_key(sentence.text, token)), 0, {token.begin, token.end});
  lattice.end_row(token.begin, sentence.node(position + 1));
}

std::shared_ptr<const Source> mark_source() { return std::make_shared<MarkSource>(); }

}  // namespace chuviet
