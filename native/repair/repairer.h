// Turns messy Vietnamese into standard Vietnamese, in stages: tokens, then signs, then marks.
#pragma once

#include "repair/change.h"
#include "repair/evidence.h"
#include "restore/restorer.h"

namespace chuviet {

// Thread-safe. The restorer lends its models, and must outlive it.
class Repairer {
 public:
  Repairer(const Restorer& restorer, std::string_view table,
           const std::vector<std::pair<std::string, std::string>>& user_words, const RepairWeights& weights,
           RepairKinds kinds);

  // `search` is for the lines that only lack their marks, which the restorer gets.
  std::string repair(std::string_view text, const SearchOptions& search) const;
  // The changes of each stage, in code points of the text that the stage before it gave.
  std::vector<Changes> stages(std::string_view text, const SearchOptions& search) const;

 private:
  struct Mended;
  Mended mend(std::string_view text, std::vector<Changes>* stages) const;

  const Restorer& restorer_;
  const Knowledge known_;
};

}  // namespace chuviet
