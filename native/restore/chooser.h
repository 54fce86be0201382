// Reads a text a sentence at a time, asks the sources for candidates, and chooses among them.
#pragma once

#include "restore/restorer.h"

namespace chuviet {

class Chooser {
 public:
  Chooser(const Restorer& restorer, std::string_view text, const SearchOptions& search,
          const std::vector<Token>* tokens = nullptr);

  // Each reads and decodes the next sentence, and is false at the end of the text.
  // This one takes the best path as it is, and asks no network: enough to say what the tokens are.
  bool next_tokens();
  // This one also leaves English and finished sentences alone.
  bool next_marks();
  // Makes the lattice fit to say how sure that choice is. It does not change the choice.
  void price_rivals();

  const Sentence& sentence() const { return sentence_; }
  const EditLattice& lattice() const { return lattice_; }
  const Path& best() const { return best_; }

 private:
  void decode(float mark_cost);
  void choose();
  void weigh_changes();
  std::vector<float> scores_by_token() const;
  bool is_free_choice(size_t token) const;
  void find_bare_clauses(const std::vector<float>& gains, const std::vector<bool>& changed);
  void find_proper_nouns();
  bool find_english();

  const Restorer& restorer_;
  SearchOptions search_;
  SentenceReader reader_;
  Decoder decoder_;
  std::optional<NetworkScores> network_scores_;
  Sentence sentence_;
  EditLattice lattice_;
  Path best_;
  std::optional<float> rivals_cost_;     // of a mark, if the lattice offers marks for less
  std::vector<uint32_t> step_tokens_;    // by step of best_: the token in which its edit begins
  std::vector<uint32_t> marking_steps_;  // by token: the step of best_ that adds marks to it, or kNone
  std::vector<uint8_t> switches_;
  std::vector<bool> proper_;  // by token
};

}  // namespace chuviet
