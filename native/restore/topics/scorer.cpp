#include "restore/topics/scorer.h"

#include <cmath>

namespace chuviet::topics {
namespace {

// A form is not scored if the network's best leads it by more than this, in log10. More gains nothing on dev.
constexpr float kLargestLead = 2;
constexpr float kLeastFrequency = -100;  // log10; a damaged model may give one that is not finite
// The network weighs each token alone, so it underrates two forms that make a known pair.
constexpr float kPairOdds = 20;

}  // namespace

Scorer::Scorer(const Weights& topics, const Model& model, const RestorerWeights& weights)
    : topics_(topics), weights_(weights), rows_(model.size(0), kUnknown) {
  uint32_t row = 0;
  const auto find = [&](std::string_view word) {
    if (const WordId id = model.vocabulary().find(word); id != kNone) rows_[id] = row;
  };
  split_lines(topics.words, find, [&] { ++row; });
}

void Scorer::add_scores(const Sentence& sentence, float* scores) const {
  const size_t size = sentence.size();
  std::vector<Form> forms{{kBegin, 0, 1}};
  std::vector<size_t> starts{0, 1};  // of the forms of the sentence's start, and then of each token
  std::vector<Vector> tokens(size);  // as the network reads them
  for (size_t at = 0; at < size; ++at) {
    add_likely_forms(sentence, at, scores + at * Marks::kClasses, forms);
    starts.push_back(forms.size());
    const uint32_t word = forms[starts[at + 1]].row, pair = topics_.rows.pair(forms[starts[at]].row, word);
    topics_.vectors.add_row(word, tokens[at].data());
    if (pair != kNone) topics_.vectors.add_row(pair, tokens[at].data());
  }
  for (size_t at = 0; at < size; ++at) {
    Form *before = &forms[starts[at]], *first = &forms[starts[at + 1]], *end = forms.data() + starts[at + 2];
    if (end - before > 2) share_out(context(tokens, at, topics_.mixes), before, first, end);
  }
  for (size_t at = 0; at < size; ++at, scores += Marks::kClasses) {
    const Form& best = forms[starts[at + 1]];
    for (size_t i = starts[at + 1] + 1; i < starts[at + 2]; ++i) scores[forms[i].mark_class] += forms[i].gain - best.gain;
  }
}

// The best comes first, and no two have one class of marks.
void Scorer::add_likely_forms(const Sentence& sentence, size_t token, const float* scores, std::vector<Form>& forms) const {
  const Reading& reading = sentence.readings[token];
  const size_t first = forms.size();
  const Range candidates = reading.spelling ? reading.spelling->candidates : Range{};
  for (uint32_t index = candidates.begin; index < candidates.end; ++index) {
    const Candidate& candidate = sentence.lexicon.candidate(index);
    if (!candidate.marks.includes(reading.typed)) continue;
    const float frequency = std::fmin(std::fmax(sentence.model.prob(0, candidate.word), kLeastFrequency), 0.0f);
    // The network's own log10 probability, with the word's frequency put back.
    const float chance = scores[candidate.mark_class] / weights_.network + weights_.network_prior * frequency;
    const Form form{rows_[candidate.word], candidate.mark_class, chance};
    const auto alike = std::find_if(forms.begin() + first, forms.end(), [&](auto& other) { return other.mark_class == form.mark_class; });
    if (alike == forms.end()) forms.push_back(form);
    else if (alike->chance < chance) *alike = form;
  }
  if (forms.size() == first) {
    const WordId word = reading.spelling ? kUnknown : sentence.sign_word(sentence.tokens[token]);
    forms.push_back({rows_[word], 0, 0});
  }
  const auto own = forms.begin() + first;
  std::iter_swap(own, std::max_element(own, forms.end(), [](auto& one, auto& other) { return one.chance < other.chance; }));
  const float best = own->chance;
  forms.erase(std::remove_if(own, forms.end(), [&](auto& form) { return form.chance < best - kLargestLead; }), forms.end());
  for (auto form = own; form != forms.end(); ++form) form->chance = std::pow(10.0f, form->chance - best);
}

// Scores the forms from `first` to `end`, which follow those from `before`. The search has no score for a pair, so the
// left form takes what it expects of its pairs, and the right one the rest. That is exact if either implies the other.
void Scorer::share_out(const Vector& context, Form* before, Form* first, Form* end) const {
  struct Mean {
    float sum = 0, weight = 0;
  };
  const size_t count = end - first;
  std::array<Mean, Marks::kClasses> rests;
  float scores[Marks::kClasses], odds[Marks::kClasses];
  for (Form* left = before; left < first; ++left) {
    Mean own;
    for (size_t i = 0; i < count; ++i) {
      const uint32_t pair = topics_.rows.pair(left->row, first[i].row);
      scores[i] = pair == kNone ? 0 : weights_.topic_pairs * topics_.vectors.dot(pair, context.data());
      odds[i] = left->chance * first[i].chance * (pair == kNone ? 1 : kPairOdds);
      own.sum += odds[i] * scores[i], own.weight += odds[i];
    }
    const float taken = own.sum / own.weight;
    left->gain += taken;
    for (size_t i = 0; i < count; ++i) rests[i].sum += odds[i] * (scores[i] - taken), rests[i].weight += odds[i];
  }
  for (size_t i = 0; i < count; ++i) {
    first[i].gain += rests[i].sum / rests[i].weight + weights_.topic_words * topics_.vectors.dot(first[i].row, context.data());
  }
}

}  // namespace chuviet::topics
