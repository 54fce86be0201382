// Where candidates come from. A new source is a file in this folder, and an entry in make_sources().
#pragma once

#include <memory>

#include "restore/edits.h"
#include "restore/sentence.h"
#include "text/keystrokes.h"

namespace chuviet {

// Threads share one, so it keeps nothing between calls.
class Source {
 public:
  virtual ~Source() = default;

  // Adds the arcs for a whole sentence, between the nodes that the sentence names. It leaves claimed tokens alone.
  // An arc that adds marks pays the sentence's mark_cost, and is offered only where it may_gain_marks().
  virtual void offer(const Sentence& sentence, EditLattice& lattice) const = 0;
};

using Sources = std::vector<std::shared_ptr<const Source>>;

struct SourceOptions {
  std::string_view phrases;  // the user's own spellings, a phrase a line
  std::vector<InputMethod> keystrokes;
  Sources others;
};

// In the order in which they may claim tokens.
Sources make_sources(const Lexicon& lexicon, const SourceOptions& options);

inline constexpr char kMarksKind[] = "marks", kPhraseKind[] = "phrase";

// The row of one token, as the source of marks offers it. If the user has `listed` its marks, it gets just those.
void offer_marks(const Sentence& sentence, size_t token, const Marks* listed, EditLattice& lattice);

}  // namespace chuviet
