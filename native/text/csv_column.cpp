#include "text/csv_column.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "text/letters.h"

namespace chuviet {
namespace {

bool has(std::string_view text, char byte) { return text.find(byte) != text.npos; }

// After the quoted cell that starts at `at`, or npos if it stays open.
size_t quoted_end(std::string_view text, size_t at) {
  while ((at = text.find('"', at + 1)) != text.npos) {
    if (++at == text.size() || text[at] != '"') break;
  }
  return at;
}

bool is_blank(std::string_view text) {
  for (size_t at = 0; at < text.size();) {
    if (!is_ascii_alnum(text[at]) && char_class(read_char(text, at)) == CharClass::space) continue;
    return false;
  }
  return true;
}

void append_quoted(std::string_view text, std::string& out) {
  out += '"';
  for (size_t quote; (quote = text.find('"')) != text.npos; text.remove_prefix(quote + 1)) {
    (out += text.substr(0, quote + 1)) += '"';
  }
  (out += text) += '"';
}

}  // namespace

std::optional<CsvColumn> CsvColumn::read(std::string_view rows, char separator, const std::vector<size_t>& indexes,
                                         size_t count) {
  CsvColumn column;
  column.separator_ = separator;
  column.width_ = indexes.size();
  column.text_ = rows;
  column.lines_.reserve(rows.size());
  const char* text = column.text_.c_str();  // whose last NUL stops every scan
  bool stops[256] = {};
  for (char stop : {separator, '\r', '\n', '\0'}) stops[static_cast<unsigned char>(stop)] = true;

  const auto ending_size = [&](size_t at) {
    return text[at] == '\n' ? 1 : text[at] == '\r' && text[at + 1] == '\n' ? 2 : 0;
  };
  std::vector<Cell> row(count);
  for (size_t at = 0; at < rows.size(); at += ending_size(at), ++column.line_breaks_) {
    if (ending_size(at)) continue;
    for (size_t cell = 0; cell < count; ++cell) {
      if (cell && text[at++] != separator) return {};
      const size_t begin = at;
      if (text[at] == '"') {
        if ((at = quoted_end(rows, at)) == rows.npos) return {};
        const std::string_view quoted = rows.substr(begin, at - begin);
        if (has(quoted, '\n') || has(quoted, '\r')) return {};
      } else {
        while (!stops[static_cast<unsigned char>(text[at])]) ++at;
        if (text[begin] == ' ' && has(rows.substr(begin, at - begin), '"')) return {};  // perhaps a padded quote
      }
      row[cell] = {begin, at, 0};
    }
    if (at < rows.size() && !ending_size(at)) return {};
    for (const size_t index : indexes) {
      if (!column.add_line(column.cells_.emplace_back(row[index]))) return {};
    }
    column.row_ends_.push_back(at);
  }
  return column;
}

bool CsvColumn::add_line(Cell& cell) {
  std::string_view text = std::string_view(text_).substr(cell.begin, cell.end - cell.begin);
  const bool quoted = !text.empty() && text[0] == '"';
  if (quoted) text = text.substr(1, text.size() - 2);
  if (is_blank(text)) {
    lines_ += '\n';
    return text.find_first_not_of(' ') == text.npos;  // Python judges rarer spaces
  }
  const size_t start = lines_.size();
  for (size_t quote; quoted && (quote = text.find('"')) != text.npos; text.remove_prefix(quote + 2)) {
    lines_ += text.substr(0, quote + 1);
  }
  lines_ += text;
  cell.text_size = lines_.size() - start;
  lines_ += '\n';
  return true;
}

bool CsvColumn::is_harmless(std::string_view result, bool quoted) const {
  size_t at = 0;
  const bool is_item = result.substr(0, 2) == "- " && !has(result, '(') && !has(result, '|');
  const bool no_formula = result.empty() || is_item || has("\"'([*#.", result[0]) ||
                          char_class(read_char(result, at)) <= CharClass::digit;
  return no_formula && (quoted || !(has(result, '"') || has(result, separator_) || has(result, '\r')));
}

std::string CsvColumn::write(std::string_view& results, size_t written, bool add, const CellWriter& careful) const {
  if (written > width_) throw std::invalid_argument("only columns that were read can be written");
  const std::string_view text = text_;
  std::vector<size_t> order(written);
  std::iota(order.begin(), order.end(), 0);
  if (!add && !cells_.empty()) {
    std::sort(order.begin(), order.end(), [&](size_t left, size_t right) { return cells_[left].begin < cells_[right].begin; });
  }
  std::string_view lines = lines_;
  std::vector<std::pair<std::string_view, std::string_view>> changes(width_);  // text, result
  std::string out;
  out.reserve(2 * text.size());
  size_t copied = 0;
  for (size_t row = 0; row < row_ends_.size(); ++row) {
    const Cell* cells = &cells_[row * width_];
    for (size_t column = 0; column < width_; ++column) {
      const size_t size = results.find('\n');
      if (size == results.npos) throw std::invalid_argument("one line of results for each cell");
      changes[column] = {lines.substr(0, cells[column].text_size), results.substr(0, size)};
      lines.remove_prefix(cells[column].text_size + 1);
      results.remove_prefix(size + 1);
    }
    for (const size_t column : order) {
      const auto [old, result] = changes[column];
      if (!add && (old.empty() || result == old)) continue;
      const Cell& place = cells[column];
      const std::string_view cell = text.substr(place.begin, place.end - place.begin);
      out += text.substr(copied, (add ? row_ends_[row] : place.begin) - copied);
      copied = add ? row_ends_[row] : place.end;
      if (add) out += separator_;
      const bool quoted = !cell.empty() && cell[0] == '"';
      if (old.empty()) out += cell;
      else if (!is_harmless(result, quoted)) out += careful(result, cell);
      else if (quoted) append_quoted(result, out);
      else out += result;
    }
  }
  return out += text.substr(copied);
}

}  // namespace chuviet
