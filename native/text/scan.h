// What the tokenizer's look-aheads share. Each returns the end of what it found, or 0.
#pragma once

#include <string_view>

#include "text/letters.h"

namespace chuviet {

constexpr bool is_one_of(char c, std::string_view set) {
  for (char member : set) {
    if (c == member) return true;
  }
  return false;
}

// Where a look-ahead gave up. Starting again before that place would fail too, so it is not tried.
// That keeps the cost linear with no limit on the length of what is found.
class DeadEnd {
 public:
  bool ahead_of(size_t at) const { return at < end_; }
  size_t reach(size_t at) {
    end_ = at;
    return 0;
  }

 private:
  size_t end_ = 0;
};

class Scanner {
 protected:
  explicit Scanner(std::string_view text) : text_(text) {}

  // NUL outside the text, on either side.
  char peek(size_t at) const { return at < text_.size() ? text_[at] : '\0'; }
  bool ends_line(size_t at) const { return at >= text_.size() || text_[at] == '\n' || text_[at] == '\r'; }
  bool is_word_byte(size_t at) const { return is_ascii_alnum(peek(at)) || (peek(at) & 0x80); }

  bool has(size_t at, std::string_view literal) const {
    for (char c : literal) {
      if (peek(at++) != c) return false;
    }
    return true;
  }

  template <class Test>
  size_t skip(size_t at, Test test) const {
    while (at < text_.size() && test(text_[at])) ++at;
    return at;
  }

  // Past letters, marks and digits of any script, and underscores.
  size_t run_end(size_t at) const {
    for (size_t next = at; next < text_.size(); at = next) {
      if (is_ascii_alnum(text_[next]) || text_[next] == '_') ++next;
      else if (!(text_[next] & 0x80) || char_class(read_char(text_, next)) > CharClass::digit) break;
    }
    return at;
  }

  std::string_view text_;
};

}  // namespace chuviet
