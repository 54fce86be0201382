// One sentence as the sources of candidates see it: its tokens, and what is known of each.
#pragma once

#include <limits>

#include "restore/glued.h"
#include "restore/lexicon.h"
#include "text/sentences.h"

namespace chuviet {

struct Reading {
  const Spelling* spelling;  // null unless the token is a word
  Marks typed;
  CaseEvidence letter_case;
  bool english;
  bool in_bare_clause;  // one that lacks its marks, though its sentence has some
  bool stretched;  // as in quaaa; `spelling` is then that of qua
};

struct Sentence {
  static constexpr float kForbidden = std::numeric_limits<float>::infinity();

  Sentence(const Model& model, const Lexicon& lexicon, float unknown_score, std::string_view text)
      : model(model), lexicon(lexicon), unknown_score(unknown_score), text(text) {}

  // Fills in the rest from `tokens`.
  void read();

  // The tokens that models see, which leaves out a closing full stop.
  size_t size() const { return readings.size(); }
  // The lattice's node before a token. Spaces have no arcs, so it is also the node after the previous one.
  size_t node(size_t token) const { return token < tokens.size() ? tokens[token].begin : tokens.back().end; }
  // The node after an edit that ends at this byte, which may be inside a token.
  size_t node_after(size_t end) const;
  // Whether any of these tokens was typed with a mark.
  bool has_marks(size_t first, size_t size) const;
  // What an arc pays for adding marks to a word.
  float cost_of_marks(size_t token) const { return readings[token].in_bare_clause ? 0 : mark_cost; }
  bool may_gain_marks(size_t token) const { return !readings[token].english && cost_of_marks(token) != kForbidden; }
  // The model's word for a token that is no word, such as a sign or a number.
  WordId sign_word(const Token& token) const { return model.vocabulary().id(token_key(text, token)); }
  // By class of marks. All are 0 without a network.
  const float* network(size_t token) const {
    static constexpr float kNoScores[Marks::kClasses] = {};
    return network_scores ? network_scores + token * Marks::kClasses : kNoScores;
  }

  const Model& model;
  const Lexicon& lexicon;
  const float unknown_score;    // turns the model's score for <unk> into that of one unknown word
  const std::string_view text;  // all of it, as offsets count from its start
  std::vector<Token> tokens;
  std::vector<Range> glued_runs;  // words that were cut out of one token
  std::vector<Reading> readings;
  size_t marked_words = 0;
  bool decomposed = false;
  const float* network_scores = nullptr;  // Marks::kClasses for each token, if there is a network
  float mark_cost = 0;                    // outside bare clauses
};

}  // namespace chuviet
