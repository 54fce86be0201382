// How Vietnamese people are named. A syllable's chance depends on its role, on the syllable before it, and on
// whether the whole name is a woman's, which is how Thị reaches past the next syllable.
#pragma once

#include "restore/lexicon.h"
#include "util/key_table.h"

namespace chuviet {

class NameModel {
 public:
  enum Role : uint8_t { kFamily, kMiddle, kGiven, kRoles };
  static constexpr int kSexes = 2;

  struct Form {
    Marks marks;
    float shares[kRoles][kSexes];  // of all syllables in that role
    float unseen[kRoles];          // the chance that it is followed, in that role, as it never was
    uint32_t number;
  };

  // The forms of some bare letters.
  struct Syllable {
    Range forms;
    float log_shares[kRoles];  // log10, of all its forms together
  };

  // From the text that recipes/restorer_lists.py writes.
  explicit NameModel(std::string_view text);

  const Syllable* find(const Word& word) const { return syllables_.find(Lexicon::key_of(word)); }
  const Form& form(uint32_t number) const { return forms_[number]; }
  float women() const { return women_; }
  float share(const Form& form, Role role) const { return form.shares[role][0] * (1 - women_) + form.shares[role][1] * women_; }
  // How many times likelier `before` makes a form than its share alone says.
  float lift(const Form& before, const Form& form, Role role) const {
    const float* seen = pairs_.find(pair_key(before.number, form.number, role));
    return before.unseen[role] + (seen ? *seen / share(form, role) : 0);
  }

 private:
  static uint64_t pair_key(uint64_t before, uint64_t form, int role) { return (before << 24 | form) << 2 | role; }

  float women_ = 0;
  std::vector<Form> forms_;
  KeyTable<Syllable> syllables_;
  KeyTable<float> pairs_;
};

}  // namespace chuviet
