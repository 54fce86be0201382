#include "restore/name_model.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "util/error.h"

namespace chuviet {
namespace {

size_t count_lines(std::string_view text) { return std::count(text.begin(), text.end(), '\n') + 1; }

// At most this many lines start with a word, and not a number.
size_t count_words(std::string_view text) {
  size_t count = 1;
  for (size_t at = 0; at + 1 < text.size(); ++at) count += !is_ascii_digit(text[at + 1]) && text[at] == '\n';
  return count;
}

uint32_t number_in(std::string_view field) {
  uint32_t number = 0;
  std::from_chars(field.data(), field.data() + field.size(), number);
  return number;
}

// Each is written as -log10 in thousandths.
float probability_in(std::string_view field) { return std::exp(float(number_in(field)) * -0.002302585f); }

}  // namespace

NameModel::NameModel(std::string_view text) : syllables_(count_words(text)), pairs_(count_lines(text)) {
  std::vector<std::string_view> fields;
  const auto add_form = [&] {
    Word word;
    if (!word.parse(fields[0]) || !Lexicon::key_of(word)) throw InputError("the model of names holds something that is no word");
    Form form{Marks(word), {}, {1}, uint32_t(forms_.size())};
    for (int sex = 0; sex < kSexes; ++sex) {
      form.shares[kFamily][sex] = probability_in(fields[1]);
      form.shares[kMiddle][sex] = probability_in(fields[2 + sex]);
      form.shares[kGiven][sex] = probability_in(fields[4 + sex]);
    }
    form.unseen[kMiddle] = probability_in(fields[6]);
    form.unseen[kGiven] = probability_in(fields[7]);
    forms_.push_back(form);

    Syllable& syllable = syllables_[Lexicon::key_of(word)];
    if (!syllable.forms.size()) syllable.forms.begin = form.number;
    syllable.forms.end = form.number + 1;
    for (const Role role : {kFamily, kMiddle, kGiven}) {
      const float earlier = syllable.forms.size() > 1 ? std::pow(10.0f, syllable.log_shares[role]) : 0;
      syllable.log_shares[role] = std::log10(earlier + share(form, role));
    }
  };
  split_lines(
      text, [&](std::string_view field) { fields.push_back(field); },
      [&] {
        if (fields.size() == 1) women_ = probability_in(fields[0]);
        if (fields.size() == 8) add_form();
        if (fields.size() == 4) {
          const int role = number_in(fields[2]) == kMiddle ? kMiddle : kGiven;
          pairs_[pair_key(number_in(fields[0]), number_in(fields[1]), role)] = probability_in(fields[3]);
        }
        fields.clear();
      });
}

}  // namespace chuviet
