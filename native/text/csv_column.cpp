#include "text/csv_column.h"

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

}  // namespace

std::optional<CsvColumn> CsvColumn::read(std::string_view rows, char separator, size_t index, size_t count) {
  CsvColumn column;
  column.separator_ = separator;
  column.text_ = rows;
  column.lines_.reserve(rows.size());
  const char* text = column.text_.c_str();  // whose last NUL stops every scan
  bool stops[256] = {};
  for (char stop : {separator, '\r', '\n', '\0'}) stops[static_cast<unsigned char>(stop)] = true;

  const auto ending_size = [&](size_t at) {
    return text[at] == '\n' ? 1 : text[at] == '\r' && text[at + 1] == '\n' ? 2 : 0;
  };
  for (size_t at = 0; at < rows.size(); at += ending_size(at), ++column.line_breaks_) {
    if (ending_size(at)) continue;
    Row row{};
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
      if (cell == index) row = {begin, at, 0, 0};
    }
    if (at < rows.size() && !ending_size(at)) return {};
    row.end = at;
    if (!column.add_line(rows.substr(row.cell_begin, row.cell_end - row.cell_begin), row)) return {};
    column.rows_.push_back(row);
  }
  return column;
}

bool CsvColumn::add_line(std::string_view cell, Row& row) {
  const bool quoted = !cell.empty() && cell[0] == '"';
  if (quoted) cell = cell.substr(1, cell.size() - 2);
  if (is_blank(cell)) return cell.find_first_not_of(' ') == cell.npos;  // Python judges rarer spaces
  const size_t start = lines_.size();
  for (size_t quote; quoted && (quote = cell.find('"')) != cell.npos; cell.remove_prefix(quote + 2)) {
    lines_ += cell.substr(0, quote + 1);
  }
  (lines_ += cell) += '\n';
  row.line_size = lines_.size() - start;
  return true;
}

bool CsvColumn::is_harmless(std::string_view result, bool quoted) const {
  size_t at = 0;
  const bool no_formula = result.empty() || char_class(read_char(result, at)) <= CharClass::digit;
  return no_formula && !has(result, '"') && (quoted || !(has(result, separator_) || has(result, '\r')));
}

std::string CsvColumn::write(std::string_view& results, bool add, const CellWriter& careful) const {
  const std::string_view text = text_;
  std::string_view lines = lines_;
  std::string out;
  out.reserve(2 * text.size());
  size_t copied = 0;
  for (const Row& row : rows_) {
    const std::string_view cell = text.substr(row.cell_begin, row.cell_end - row.cell_begin);
    std::string_view result;
    if (row.line_size) {
      const size_t size = results.find('\n');
      if (size == results.npos) throw std::invalid_argument("one line of results for each cell");
      result = results.substr(0, size);
      const bool same = result == lines.substr(0, row.line_size - 1);
      results.remove_prefix(size + 1);
      lines.remove_prefix(row.line_size);
      if (same && !add) continue;
    } else if (!add) {
      continue;
    }
    out += text.substr(copied, (add ? row.end : row.cell_begin) - copied);
    copied = add ? row.end : row.cell_end;
    if (add) out += separator_;
    const bool quoted = !cell.empty() && cell[0] == '"';
    if (!row.line_size) out += cell;
    else if (!is_harmless(result, quoted)) out += careful(result, cell);
    else if (quoted) ((out += '"') += result) += '"';
    else out += result;
  }
  return out += text.substr(copied);
}

}  // namespace chuviet
