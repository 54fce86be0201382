// Each word with every set of marks that the vocabulary knows for its letters, and any other token as it is.
#include "restore/glued.h"
#include "restore/sources/source.h"

namespace chuviet {
namespace {

bool is_untouchable(const Word& word, const Marks& typed) {
  return word.letter_case() == Case::mixed || word.size > Marks::kMaxLetters || (typed.tone && typed.tone_position < 0);
}

bool may_abbreviate(const Sentence& sentence, size_t position) {
  const Token& token = sentence.tokens[position];
  if (position && is_dong(sentence.text, sentence.tokens[position - 1], token)) return true;
  if (token.word.size > 1) return token.word.letters[0].upper;
  // Đ/c, for địa chỉ or đồng chí. Elsewhere the models would spoil a lone D: a quiz's answer, D/O, d/m/y.
  return position + 2 < sentence.size() && sentence.text.substr(token.end, sentence.tokens[position + 2].end - token.end) == "/c";
}

void add_forms(const Sentence& sentence, size_t position, EditLattice& lattice) {
  const Reading& reading = sentence.readings[position];
  const Token& token = sentence.tokens[position];
  const Word& word = token.word;
  const float* network = sentence.network(position);
  const bool frozen = is_untouchable(word, reading.typed) || !sentence.may_gain_marks(position);
  const float mark_cost = sentence.cost_of_marks(position);
  const Range candidates = reading.spelling->candidates;
  bool is_known = false, has_forms = false;
  for (uint32_t index = candidates.begin; index < candidates.end; ++index) {
    const Candidate& candidate = sentence.lexicon.candidate(index);
    float score = candidate.case_scores[reading.letter_case] + network[candidate.mark_class];
    const Marks* marks = nullptr;
    if (reading.stretched || candidate.marks == reading.typed) {
      // A stretched word stays as typed, but its neighbours see the word that it stands for.
      is_known |= !reading.stretched;
    } else if (!frozen && candidate.marks.includes(reading.typed) && (!candidate.abbreviation || may_abbreviate(sentence, position))) {
      marks = &candidate.marks;
      score -= mark_cost;
    } else {
      continue;
    }
    lattice.add(candidate.word, score, {token.begin, token.end, kMarksKind, marks});
    has_forms = true;
  }
  if (is_known || (reading.spelling->common && has_forms && !reading.typed.any())) return;
  // The word may be right as typed, and only unknown.
  lattice.add(kUnknown, sentence.unknown_score + network[reading.typed.mark_class()], {token.begin, token.end, kMarksKind});
}

// Words that were cut out of one token may be a code or a brand after all, such as 10am or MoMo.
void offer_unsplit(const Sentence& sentence, Range run, float cost, EditLattice& lattice) {
  const size_t begin = sentence.tokens[run.begin].begin, end = sentence.tokens[run.end - 1].end;
  std::string whole;
  for (uint32_t i = run.begin; i < run.end; ++i) {
    if (lattice.claimed(i) || sentence.readings[i].typed.any()) return;
    whole += sentence.tokens[i].word.bare();
  }
  const Vocabulary& vocabulary = sentence.model.vocabulary();
  const WordId known = run.size() > 1 ? vocabulary.find(whole) : kNone;
  if (known != kNone) lattice.add(known, 0, {begin, end});
  // Letters and then digits are most often a login or a model, so there the n-grams must really want a word.
  const bool opens_code = end < sentence.text.size() && is_ascii_digit(sentence.text[end]) && !(begin && is_ascii_digit(sentence.text[begin - 1]));
  lattice.add(vocabulary.id("<foreign>"), opens_code ? 0 : -cost * float(run.size()), {begin, end});
  lattice.end_row(begin, sentence.node(run.end));
}

EditLattice::Arc sign_arc(const Sentence& sentence, const Token& token) {
  return {sentence.sign_word(token), 0, {token.begin, token.end}};
}

class MarkSource : public Source {
 public:
  explicit MarkSource(float unsplit_cost) : unsplit_cost_(unsplit_cost) {}

 private:
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    for (size_t i = 0, size = sentence.size(); i < size; ++i) {
      if (lattice.claimed(i)) continue;
      if (sentence.readings[i].spelling) add_forms(sentence, i, lattice);
      else lattice.add(sign_arc(sentence, sentence.tokens[i]));
      lattice.end_row(sentence.tokens[i].begin, sentence.node(i + 1));
    }
    for (const Range run : sentence.glued_runs) offer_unsplit(sentence, run, unsplit_cost_, lattice);
  }

  const float unsplit_cost_;
};

}  // namespace

std::optional<EditLattice::Arc> spelled_arc(const Sentence& sentence, size_t position, const Marks& marks, const char* kind) {
  const Reading& reading = sentence.readings[position];
  const Token& token = sentence.tokens[position];
  if (!reading.spelling) return sign_arc(sentence, token);
  if (!marks.includes(reading.typed)) return {};
  const bool adds = !(marks == reading.typed) && !is_untouchable(token.word, reading.typed);
  const Marks& result = adds ? marks : reading.typed;
  EditLattice::Arc arc{kUnknown, sentence.unknown_score, {token.begin, token.end, kind, adds ? &marks : nullptr}};
  for (uint32_t index = reading.spelling->candidates.begin; index < reading.spelling->candidates.end; ++index) {
    const Candidate& candidate = sentence.lexicon.candidate(index);
    if (reading.stretched || !(candidate.marks == result)) continue;
    arc.word = candidate.word;
    arc.score = 0;
    break;
  }
  arc.score += sentence.network(position)[result.mark_class()];
  return arc;
}

std::optional<EditLattice::Arc> allowed_arc(const Sentence& sentence, size_t position, const Marks& marks, const char* kind,
                                            const EditLattice& lattice) {
  auto arc = spelled_arc(sentence, position, marks, kind);
  if (!arc || lattice.claimed(position) || (arc->edit.marks && !sentence.may_gain_marks(position))) return {};
  if (arc->edit.marks) arc->score -= sentence.cost_of_marks(position);
  return arc;
}

void offer_spelling(const Sentence& sentence, size_t first, const std::vector<const Marks*>& marks, float bonus,
                    const char* kind, EditLattice& lattice) {
  std::vector<EditLattice::Arc> chain;
  for (size_t i = first; i < first + marks.size(); ++i) {
    const auto arc = allowed_arc(sentence, i, *marks[i - first], kind, lattice);
    if (!arc) return;
    chain.push_back(*arc);
  }
  chain.front().score += bonus;
  lattice.add_chain(sentence.node(first), sentence.node(first + marks.size()), chain);
}

std::shared_ptr<const Source> mark_source(float unsplit_cost) { return std::make_shared<MarkSource>(unsplit_cost); }

}  // namespace chuviet
