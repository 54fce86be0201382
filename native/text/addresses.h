// Text that names a place: links, e-mail addresses, paths and slugs. Ask from left to right.
#pragma once

#include "text/scan.h"

namespace chuviet {

class AddressScanner : Scanner {
 public:
  explicit AddressScanner(std::string_view text) : Scanner(text) {}

  // The @ that follows a user's name, as in an.le@vi.du and an@localhost.
  size_t mailbox_end(size_t at);
  // From that @. It is 0 if no domain follows.
  size_t email_end(size_t sign) const;

  // Each of these starts with the run of letters and digits from `at` to `run`.
  size_t url_end(size_t at, size_t run);
  size_t relative_path_end(size_t at, size_t run);
  size_t slug_end(size_t at) const;

  // A path that starts with a sign: /a/b, \\host\a or ..\a.
  size_t rooted_path_end(size_t at);
  // What Markdown's "](" or "]: " leads to, from its first character.
  size_t link_target_end(size_t at);
  size_t link_definition_end(size_t at) const;

 private:
  size_t link_end(size_t at) const;
  size_t host_end(size_t at, bool any_suffix, size_t& stop) const;
  size_t slashed_end(size_t at, size_t& stop) const;
  size_t slug_path_end(size_t at);
  size_t backslashed_end(size_t at, bool rooted);
  size_t spaced_path_end(size_t at) const;
  bool ends_in_file_type(size_t begin, size_t end) const;

  DeadEnd mailbox_, host_, file_path_, rooted_path_, slug_path_, backslashed_, target_;
};

}  // namespace chuviet
