// Where candidates come from. A new source is a file in this folder, and an entry in make_sources().
#pragma once

#include <memory>

#include "restore/edits.h"
#include "restore/gazetteer.h"
#include "restore/sentence.h"
#include "restore/weights.h"
#include "text/keystrokes.h"

namespace chuviet {

// Threads share one, so it keeps nothing between calls.
class Source {
 public:
  virtual ~Source() = default;

  // Adds the arcs for a whole sentence, between the nodes that the sentence names. It leaves claimed tokens alone.
  // An arc that adds marks pays the sentence's cost_of_marks(), and is offered only where it may_gain_marks().
  virtual void offer(const Sentence& sentence, EditLattice& lattice) const = 0;
};

using Sources = std::vector<std::shared_ptr<const Source>>;

// What the user says that each line is.
enum class Field : uint8_t { any, name, address };

struct SourceOptions {
  std::string_view phrases;  // the user's own spellings, a phrase a line
  std::vector<InputMethod> keystrokes;
  Sources others;
  std::string_view favoured{};  // spellings that are only evidence: lines of log10 odds in thousandths, a tab and a phrase
  std::string_view names{};     // see NameModel
  PlaceLists places{};
  Field field = Field::any;
};

// In the order in which they may claim tokens.
Sources make_sources(const Lexicon& lexicon, const RestorerWeights& weights, const SourceOptions& options);

inline constexpr char kMarksKind[] = "marks", kPhraseKind[] = "phrase", kPlaceKind[] = "place", kNameKind[] = "name";

// The arc that gives a token just these marks, scored by the network. None if they contradict the typed ones.
// It has not yet paid for adding them.
std::optional<EditLattice::Arc> spelled_arc(const Sentence& sentence, size_t token, const Marks& marks, const char* kind);

// The same, paid for. None also if the token is claimed, or may not gain marks.
std::optional<EditLattice::Arc> allowed_arc(const Sentence& sentence, size_t token, const Marks& marks, const char* kind,
                                            const EditLattice& lattice);

// A chain that gives these marks to the tokens from `first`, and gains `bonus`, unless a token is claimed or may not
// have them. The marks must outlive the lattice.
void offer_spelling(const Sentence& sentence, size_t first, const std::vector<const Marks*>& marks, float bonus,
                    const char* kind, EditLattice& lattice);

}  // namespace chuviet
