#include "restore/sources/titles.h"

#include <algorithm>

namespace chuviet {

const Title* find_title(const Word& word) {
  constexpr float man = 0.01f, either = 0.5f, woman = 0.99f;
  // The list and its numbers are model-written. It is made on use, since parsing needs the tables of another file.
  static const Title titles[] = {
      {"anh", -2, man},    {"chị", -2, woman},     {"ông", -2.3f, man},    {"bà", -2.3f, woman}, {"cô", -2.3f, woman},
      {"chú", -2.6f, man}, {"bác", -2.6f, either}, {"em", -2.6f, either},  {"bạn", -3, either},  {"bé", -3, either},
      {"cụ", -3, either},  {"thầy", -3, man},      {"cậu", -3, man},       {"dì", -3, woman},    {"bố", -3, either},
      {"mẹ", -3, either},  {"mợ", -3.5f, woman},   {"thím", -3.5f, woman}, {"sếp", -3.5f, either}};
  const auto key = Lexicon::key_of(word);
  const Title* found = std::find_if(std::begin(titles), std::end(titles), [&](const Title& title) { return Lexicon::key_of(title.word) == key; });
  return found == std::end(titles) ? nullptr : found;
}

}  // namespace chuviet
