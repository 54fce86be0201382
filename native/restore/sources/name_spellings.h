// The spellings of some tokens as a person's name, judged by their own letters alone.
#pragma once

#include "restore/name_model.h"
#include "restore/sources/source.h"

namespace chuviet {

class NameSpellings {
 public:
  static constexpr size_t kLongest = 5;
  static constexpr float kNamesInText = -2.5f;  // log10 of the share of all tokens that start a name

  struct Choice {
    const NameModel::Form* form;
    EditLattice::Arc arc;
    double total, best;  // of the spellings that have it
  };

  // The model must know the letters of each token. `surely` says that the user calls them a name.
  NameSpellings(const NameModel& model, const Sentence& sentence, size_t first, size_t size, bool surely);

  // Adds the readings in which the first and last syllables have these roles. Any others are middle names.
  // Of the people meant, `women` are women, if more is known than that they are people.
  void add(NameModel::Role first, NameModel::Role last, double share, std::optional<float> women = {});

  // Only if there is any spelling.
  const Choice& best_at(size_t token) const;

  bool unfinished = false;                   // it has marks, but clearly lacks others, as Lê Thị Yen does
  std::vector<std::vector<Choice>> choices;  // by token
  float log_chance = -Sentence::kForbidden;  // of the best one, by the name model alone

 private:
  void extend(size_t at, double as_man, double as_woman, const State& state, float by_ngrams);

  const NameModel& model_;
  const Model& ngrams_;
  std::vector<NameModel::Role> roles_;
  std::vector<Choice*> path_;
  std::vector<double> likeliest_;  // by the number of syllables so far
  double best_ = 0;
};

}  // namespace chuviet
