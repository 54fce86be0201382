// One search through a sentence: asks the sources for candidates, chooses, and writes out the changes.
#pragma once

#include "repair/change.h"
#include "repair/evidence.h"
#include "restore/restorer.h"

namespace chuviet {

// Holds buffers, so each thread needs its own.
class Pass {
 public:
  // Confidences cost a second, wider search. Without them, each is 1.
  Pass(const Restorer& restorer, const Knowledge& known, bool with_confidences)
      : restorer_(restorer), evidence_(known), decoder_(restorer.model), with_confidences_(with_confidences) {}

  void settle_tokens(std::string_view line, Style style, Changes& changes);
  // There is a style for each line of the text. What is `settled` stays as it is.
  void mend_marks(std::string_view text, const std::vector<Style>& styles, const std::vector<Span>& settled,
                  Changes& changes);

 private:
  void settle_window(Sentence& sentence, Style style, Changes& changes);
  void offer_names_and_places(Sentence& sentence);
  void choose(const Sentence& sentence, const SearchOptions& search, float sharpness, Changes& changes);

  const Restorer& restorer_;
  Evidence evidence_;
  EditLattice lattice_;
  Decoder decoder_;
  const bool with_confidences_;
};

}  // namespace chuviet
