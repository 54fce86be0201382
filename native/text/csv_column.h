// Some columns of ordinary CSV rows, as lines. formats/tables/_csv.py reads whatever this declines.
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
  static std::optional<CsvColumn> read(std::string_view rows, char separator, const std::vector<size_t>& indexes,
                                       size_t count);

  size_t line_breaks() const { return line_breaks_; }

  // Row by row, a line for each of the `indexes`. A blank cell's is empty.
  const std::string& lines() const { return lines_; }

  // The rows, with a line of `results` in place of each of ours, or else in new last columns. Only the first
  // `written` of the indexes take theirs. The lines that were used are taken off `results`.
  std::string write(std::string_view& results, size_t written, bool add, const CellWriter& careful) const;

 private:
  struct Cell {
    size_t begin, end, text_size;
  };

  bool add_line(Cell& cell);
  bool is_harmless(std::string_view result, bool quoted) const;

  char separator_ = ',';
  size_t width_ = 0, line_breaks_ = 0;
  std::string text_, lines_;
  std::vector<Cell> cells_;
  std::vector<size_t> row_ends_;
};

}  // namespace chuviet
