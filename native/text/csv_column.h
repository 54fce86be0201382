// One column of ordinary CSV rows, as lines. formats/tables/_csv.py reads whatever this declines.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace chuviet {

class CsvColumn {
 public:
  // A result as a cell in place of the old one, for results that may need quotes or be formulas.
  using CellWriter = std::function<std::string(std::string_view result, std::string_view cell)>;

  // Nothing unless each row is empty or has `count` well-formed cells, with no line break inside them.
  static std::optional<CsvColumn> read(std::string_view rows, char separator, size_t index, size_t count);

  size_t line_breaks() const { return line_breaks_; }

  // The text of each cell that is not blank, and a line feed.
  const std::string& lines() const { return lines_; }

  // The rows, with a line of `results` in place of each of ours, or else in a new last column.
  // The lines that were used are taken off `results`.
  std::string write(std::string_view& results, bool add, const CellWriter& careful) const;

 private:
  struct Row {
    size_t cell_begin, cell_end, end, line_size;  // a blank cell has no line
  };

  bool add_line(std::string_view cell, Row& row);
  bool is_harmless(std::string_view result, bool quoted) const;

  char separator_ = ',';
  size_t line_breaks_ = 0;
  std::string text_, lines_;
  std::vector<Row> rows_;
};

}  // namespace chuviet
