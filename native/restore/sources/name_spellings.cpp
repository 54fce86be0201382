#include "restore/sources/name_spellings.h"

#include <algorithm>
#include <cmath>

namespace chuviet {
namespace {

using Role = NameModel::Role;

// The n-grams remember particular people, and the name model knows new ones. Tuned on the dev text's names.
constexpr float kNgramShare = 0.5f;
// These two are set by judgement.
constexpr float kLeastForm = 1e-3f;  // the chance of a form, or of the start of a name, beside the likeliest
constexpr size_t kMostForms[NameSpellings::kLongest] = {5, 4, 2, 2, 1};  // for each syllable, from the last
// A form that so many names have, and so many times more than have its bare letters, was meant by them.
constexpr float kUsualForm = 1e-3f, kSlipOdds = 200;

bool lacks_marks(const NameModel& model, const Word& word, Role role) {
  float bare = 0, marked = 0;
  const Range forms = model.find(word)->forms;
  for (uint32_t number = forms.begin; number < forms.end; ++number) {
    float& most = model.form(number).marks.any() ? marked : bare;
    most = std::max(most, model.share(model.form(number), role));
  }
  return !word.marked() && marked > std::max(kUsualForm, kSlipOdds * bare);
}

}  // namespace

NameSpellings::NameSpellings(const NameModel& model, const Sentence& sentence, size_t first, size_t size, bool surely)
    : choices(size), model_(model), ngrams_(sentence.model), roles_(size), path_(size), likeliest_(size + 1) {
  // A name that was typed with some marks is taken as it is. Tuân must not become the commoner Tuấn.
  const bool as_typed = sentence.has_marks(first, size);
  for (size_t i = 0; surely && as_typed && i < size; ++i) {
    const Role role = i + 1 == size ? NameModel::kGiven : i ? NameModel::kMiddle : NameModel::kFamily;
    unfinished |= lacks_marks(model, sentence.tokens[first + i].word, role);
  }
  for (size_t i = 0; i < size; ++i) {
    const bool stays = unfinished ? sentence.readings[first + i].typed.any() : as_typed;
    const Range forms = model.find(sentence.tokens[first + i].word)->forms;
    for (uint32_t number = forms.begin; number < forms.end; ++number) {
      const auto arc = spelled_arc(sentence, first + i, model.form(number).marks, kNameKind);
      if (arc && !(stays && arc->edit.marks)) choices[i].push_back({&model.form(number), *arc, 0, 0});
    }
  }
}

void NameSpellings::add(Role first, Role last, double share, std::optional<float> women) {
  if (!share) return;
  for (size_t i = 0; i < choices.size(); ++i) {
    const Role role = roles_[i] = i + 1 == choices.size() ? last : i ? NameModel::kMiddle : first;
    std::sort(choices[i].begin(), choices[i].end(), [&](const Choice& left, const Choice& right) {
      return std::pair(model_.share(*left.form, role), left.form) > std::pair(model_.share(*right.form, role), right.form);
    });
  }
  const double as_woman = women.value_or(model_.women());
  extend(0, share * (1 - as_woman), share * as_woman, State(), -kNamesInText);
}

const NameSpellings::Choice& NameSpellings::best_at(size_t token) const {
  return *std::max_element(choices[token].begin(), choices[token].end(), [](auto& left, auto& right) { return left.best < right.best; });
}

void NameSpellings::extend(size_t at, double as_man, double as_woman, const State& state, float by_ngrams) {
  if (as_man + as_woman < kLeastForm * likeliest_[at]) return;
  likeliest_[at] = std::max(likeliest_[at], as_man + as_woman);
  if (at == choices.size()) {
    const double chance = std::pow(10.0, (1 - kNgramShare) * std::log10(as_man + as_woman) + kNgramShare * by_ngrams);
    if (chance > best_) best_ = chance, log_chance = float(std::log10(as_man + as_woman));
    for (size_t i = 0; i < at; ++i) path_[i]->total += chance, path_[i]->best = std::max(path_[i]->best, chance);
    return;
  }
  const Role role = roles_[at];
  for (size_t rank = 0; rank < std::min(choices[at].size(), kMostForms[choices.size() - 1 - at]); ++rank) {
    const NameModel::Form& form = *(path_[at] = &choices[at][rank])->form;
    if (model_.share(form, role) < kLeastForm * model_.share(*choices[at][0].form, role)) break;
    const double lift = at && roles_[at - 1] != NameModel::kFamily ? model_.lift(*path_[at - 1]->form, form, role) : 1;
    State next;
    const float step = ngrams_.step(state, path_[at]->arc.word, next).prob;
    extend(at + 1, as_man * lift * form.shares[role][0], as_woman * lift * form.shares[role][1], next, by_ngrams + step);
  }
}

}  // namespace chuviet
