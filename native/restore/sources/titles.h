// What a customer list may have before a name.
#pragma once

#include "restore/lexicon.h"

namespace chuviet {

struct Title {
  Title(std::string_view spelled, float log_share, float women) : log_share(log_share), women(women) {
    word.parse(spelled);
    marks = Marks(word);
  }
  Word word;
  Marks marks;
  float log_share, women;  // of the cells, and of those who have it
};

// The title that has these letters, whatever their marks. Null if there is none.
const Title* find_title(const Word& word);

}  // namespace chuviet
