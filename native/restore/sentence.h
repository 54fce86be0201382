// One sentence on its way through the restorer: its candidates, the choice, and the text again.
#pragma once

#include "restore/restorer.h"
#include "text/sentences.h"

namespace chuviet {

class SentenceRestorer {
 public:
  SentenceRestorer(const Restorer& restorer, std::string_view text, const SearchOptions& search);

  // Reads and decodes the next sentence. False at the end of the text.
  bool next();

  const std::vector<Token>& tokens() const { return tokens_; }
  const Path& best() const { return best_; }
  const Lattice& lattice() const { return lattice_; }
  // Whether two options of one position give the same text.
  bool same_text(uint32_t option, uint32_t other) const;

  // Appends the text from `copied` to the last letter that `path` changes, and moves `copied` there.
  void write(const Path& path, size_t& copied, std::string& out) const;
  void write_word(size_t position, uint32_t option, std::string& out) const;

 private:
  struct Reading {
    const Spelling* spelling;  // null unless the token is a word
    const Marks* listed;       // null unless the token is in one of the user's phrases
    Marks typed;
    CaseEvidence letter_case;
    bool english;
    bool stretched;  // as in quaaa; `spelling` is then that of qua
  };

  void read_words();
  bool find_english();
  void find_phrases();
  void fill_lattice(float change_cost);
  void add_word(size_t position, float change_cost);
  void add_option(WordId word, float score, const Marks* marks);
  void decode(float change_cost);
  void weigh_changes();
  void choose();

  const Restorer& restorer_;
  std::string_view text_;
  SearchOptions search_;
  float unknown_score_;
  SentenceReader reader_;
  Decoder decoder_;
  std::optional<Opinions> opinions_;
  const float* network_scores_ = nullptr;  // a row for each token
  std::vector<Token> tokens_;
  std::vector<Reading> readings_;
  std::vector<uint8_t> switches_;
  size_t marked_words_ = 0;
  bool decomposed_ = false;
  Lattice lattice_;
  std::vector<const Marks*> marks_;  // by option; null where the token stays as typed
  Path best_;
};

}  // namespace chuviet
