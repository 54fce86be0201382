// The ARPA text format: read leniently, written strictly.
#pragma once

#include <optional>
#include <string>

#include "lm/tables.h"

namespace chuviet {

// Errors start with the line's number. Nothing is allocated on the header's word.
class ArpaReader {
 public:
  // Whole lines.
  void feed(std::string_view text);
  Tables finish(int threads);

 private:
  enum class Place { preamble, header, section, end };

  void read_line();
  void read_count();
  void read_heading();
  void read_ngram();
  void end_section();
  void end_unigrams();
  float number(std::string_view field) const;
  [[noreturn]] void fail(const std::string& reason) const;

  Place place_ = Place::preamble;
  uint64_t line_ = 1;
  std::vector<std::string_view> fields_;
  std::vector<uint64_t> promised_;
  int level_ = -1;
  uint64_t seen_ = 0;
  Vocabulary words_;
  std::vector<std::optional<std::pair<float, float>>> unigrams_{kMarkers};
  std::shared_ptr<const Vocabulary> vocabulary_;
  std::optional<TableBuilder> builder_;
};

// The lines for a range of one level's nodes.
std::string format_arpa(const Model& model, int level, Range nodes);

}  // namespace chuviet
