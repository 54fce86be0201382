// Tags, and the fields and statements of templates. None crosses a line. Ask from left to right.
#pragma once

#include "text/scan.h"

namespace chuviet {

class MarkupScanner : Scanner {
 public:
  explicit MarkupScanner(std::string_view text) : Scanner(text) {}

  // The end of the markup that the sign at `at` opens, or 0.
  size_t end(size_t at);

  static constexpr size_t kDelimiterPairs = 16;

 private:
  size_t delimited_end(size_t at);
  size_t tag_end(size_t at);
  size_t braced_field_end(size_t at) const;
  size_t percent_field_end(size_t at) const;
  size_t variable_end(size_t at) const;

  DeadEnd delimited_[kDelimiterPairs], quoting_tag_;
};

}  // namespace chuviet
