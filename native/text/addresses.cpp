#include "text/addresses.h"

#include <algorithm>
#include <vector>

#include "text/escapes.h"

namespace chuviet {
namespace {

constexpr size_t kMaxSuffix = 6;
constexpr int kMaxFolderSpaces = 4;

uint64_t packed(std::string_view label) {
  uint64_t key = 0;
  for (char c : label) key = key << 8 | static_cast<uint8_t>(c | 0x20);
  return key;
}

// Top-level domains and file types. Those that are also Vietnamese words (.ai, .co, .me) count
// only before a path, because a full stop often has no space after it.
bool is_known_suffix(std::string_view label) {
  static const std::vector<uint64_t> suffixes = [] {
    std::string_view list =
        "com net org vn edu gov info biz io dev app xyz tv fm us uk jp kr cn fr ru eu sg asia online "
        "shop site store tech blog html htm php aspx txt pdf doc docx xls xlsx ppt pptx csv tsv json "
        "xml md py js css cpp java exe apk zip rar gz png jpg jpeg gif svg mp3 mp4 wav ";
    std::vector<uint64_t> keys;
    for (; !list.empty(); list.remove_prefix(list.find(' ') + 1)) keys.push_back(packed(list.substr(0, list.find(' '))));
    std::sort(keys.begin(), keys.end());
    return keys;
  }();
  if (label.size() < 2 || label.size() > kMaxSuffix) return false;
  const bool title_case = is_ascii_upper(label[0]) && is_ascii_lower(label[1]);
  return !title_case && std::binary_search(suffixes.begin(), suffixes.end(), packed(label));
}

bool is_slug_byte(char c) { return is_ascii_lower(c) || is_ascii_digit(c); }

}  // namespace

size_t AddressScanner::mailbox_end(size_t at) {
  if (mailbox_.ahead_of(at)) return 0;
  const size_t sign = skip(at, [](char c) { return is_ascii_alnum(c) || is_one_of(c, "._-+%"); });
  return peek(sign) == '@' && is_ascii_alnum(peek(sign + 1)) ? sign : mailbox_.reach(sign);
}

size_t AddressScanner::email_end(size_t sign) const {
  size_t stop;
  return host_end(sign + 1, true, stop);
}

size_t AddressScanner::url_end(size_t at, size_t run) {
  if (has(run, "://")) return link_end(run);
  if (has(run, "%20") && is_ascii_letter(text_[run - 1])) return link_end(run);
  if (run == at + 1 && is_ascii_letter(text_[at]) && has(run, ":\\")) return spaced_path_end(link_end(run));
  if (!is_one_of(peek(run), ".-")) return 0;
  const bool www = has(at, "www.") || has(at, "WWW.");
  if (!www && host_.ahead_of(at)) return 0;
  size_t stop;
  const size_t host = host_end(at, www, stop);
  if (!host) return www ? 0 : host_.reach(stop);
  const size_t end = is_one_of(peek(host), "/?#:") ? link_end(host) : host;
  return end > host + 1 ? end : host;
}

size_t AddressScanner::relative_path_end(size_t at, size_t run) {
  if (peek(run) == '\\') return backslashed_end(run, false);
  if (peek(run) == '/' && !file_path_.ahead_of(run)) {
    size_t stop, name_stop;
    const size_t end = slashed_end(run, stop);
    if (end && host_end(text_.rfind('/', end - 1) + 1, false, name_stop)) return end;  // a file's name is last
    file_path_.reach(stop);
  }
  return is_one_of(peek(run), "/-") ? slug_path_end(at) : 0;
}

size_t AddressScanner::rooted_path_end(size_t at) {
  if (text_[at] != '/') {
    const size_t root = has(at, "..\\") ? 2 : has(at, ".\\") || has(at, "\\\\") ? 1 : 0;
    return root ? backslashed_end(at + root, true) : 0;
  }
  if (rooted_path_.ahead_of(at)) return 0;
  size_t stop;
  const size_t end = slashed_end(at, stop);
  return end && text_.rfind('/', end - 1) != at ? end : rooted_path_.reach(stop);  // not "50k /nguoi"
}

// Three or more lower-case parts between hyphens, two of them words: ao-thun-nam, top-10-mon-ngon.
size_t AddressScanner::slug_end(size_t at) const {
  if (peek(at - 1) == '-' && is_word_byte(at - 2)) return 0;
  size_t parts = 0, words = 0;
  for (;; ++at) {
    if (!is_slug_byte(peek(at))) return 0;
    ++parts;
    words += is_ascii_lower(text_[at]);
    at = skip(at, is_slug_byte);
    if (peek(at) != '-' || run_end(at + 1) == at + 1) break;
  }
  return parts >= 3 && words >= 2 && run_end(at) == at ? at : 0;
}

size_t AddressScanner::link_target_end(size_t at) {
  if (target_.ahead_of(at)) return 0;
  const bool angled = peek(at) == '<';  // the way to write one with spaces
  size_t end = at;
  for (size_t open = 0; !ends_line(end); ++end) {
    const char c = text_[end];
    if (angled ? c == '>' : c == ' ' || c == '\t' || (c == ')' && !open)) break;
    open += (c == '(') - (c == ')' && open);
  }
  end += angled && peek(end) == '>';
  const bool closed = peek(end) == ')' || has(end, " \"") || has(end, " '");
  return closed && end > at ? end : target_.reach(end);
}

// "[Lan]: vang" is a line of a chat, so the target must look like one, and end the line or have a title.
size_t AddressScanner::link_definition_end(size_t at) const {
  const size_t end = skip(at, [](char c) { return is_slug_byte(c) || is_one_of(c, "-/#._"); });
  const std::string_view target = text_.substr(at, end - at);
  const bool shaped = target.find_first_of("-/#") != target.npos && is_ascii_lower(target.back());
  return shaped && (ends_line(end) || has(end, " \"")) ? end : 0;
}

// To the next space, quote or emoji, less the punctuation of the sentence around the link.
size_t AddressScanner::link_end(size_t at) const {
  size_t end = at;
  for (ptrdiff_t open = 0; at < text_.size();) {
    const char byte = text_[at];
    const CharClass kind = char_class(read_char(text_, at));
    if (kind == CharClass::space || is_one_of(byte, "\"<>")) break;
    if ((byte & 0x80) && kind > CharClass::digit) break;
    if (!is_one_of(byte, ".,;:!?)]}'") || (byte == ')' && open > 0)) end = at;
    open += (byte == '(') - (byte == ')');
  }
  return end;
}

// A host or a file's name. `stop` is where the search ended.
size_t AddressScanner::host_end(size_t at, bool any_suffix, size_t& stop) const {
  size_t end = 0;
  for (bool first = true; is_ascii_alnum(peek(at)); first = false, ++at) {
    const size_t start = at;
    at = skip(at, [](char c) { return is_ascii_alnum(c) || c == '-' || c == '_'; });
    if (size_t next = at; peek(at) & 0x80) {
      if (read_letter(text_, next).base || char_class(read_char(text_, next)) == CharClass::mark) break;
    }
    const std::string_view label = text_.substr(start, at - start);
    const bool before_path = peek(at) == '/' && label.size() == 2 && is_ascii_lower(label[0]);
    if (!first && (any_suffix || before_path || is_known_suffix(label))) end = at;
    if (peek(at) != '.') break;
  }
  stop = at;
  return end;
}

// "/a/b.c", from its first slash.
size_t AddressScanner::slashed_end(size_t at, size_t& stop) const {
  size_t end = 0;
  for (stop = at; is_ascii_alnum(peek(stop)) || is_one_of(peek(stop), "/._-"); ++stop) {
    if (is_ascii_alnum(text_[stop])) end = stop + 1;
  }
  return end && run_end(end) == end ? end : 0;
}

// "tai-lieu/bao-cao". Prose joins words with slashes or with hyphens, but not with both.
size_t AddressScanner::slug_path_end(size_t at) {
  if (slug_path_.ahead_of(at)) return 0;
  bool slash = false, hyphen = false;
  for (;; ++at) {
    if (is_one_of(peek(at), "/-") && is_ascii_lower(peek(at + 1))) (peek(at) == '/' ? slash : hyphen) = true;
    else if (!is_ascii_lower(peek(at))) break;
  }
  return slash && hyphen && run_end(at) == at ? at : slug_path_.reach(at);
}

// A Windows path with no drive, from its first backslash. Escapes such as \n look much the same, so it
// needs a root, a file's name, or several backslashes of which one can be no escape.
size_t AddressScanner::backslashed_end(size_t at, bool rooted) {
  if (backslashed_.ahead_of(at)) return 0;
  size_t end = at, separators = 0, escapes = 0;
  bool prose = false;
  while (is_one_of(peek(end), "\\.-") && run_end(end + 1) > end + 1) {
    if (text_[end] == '\\') {
      ++separators;
      const bool escape = spacing_escape_end(text_, end);
      escapes += escape;
      prose |= escape && !is_ascii_lower(peek(end + 2)) && !is_ascii_digit(peek(end + 2));
    }
    end = run_end(end + 1);
  }
  const bool folders = rooted ? separators > 0 : separators > std::max<size_t>(escapes, 1);
  const bool file = ends_in_file_type(at, end) && peek(at + 1) != 'n';
  return !prose && (folders || file) ? spaced_path_end(end) : backslashed_.reach(end);
}

// Takes in the names with spaces that follow, as far as a backslash or a file type shows the path to go on.
size_t AddressScanner::spaced_path_end(size_t end) const {
  size_t start = end;
  while (start && !is_one_of(text_[start - 1], "\\ ")) --start;
  size_t at = end;
  for (int spaces = 0; spaces < kMaxFolderSpaces && peek(at) == ' ' && !ends_in_file_type(start, end); ++spaces) {
    start = ++at;
    while (run_end(at) > at || is_one_of(peek(at), "\\-()") || (peek(at) == '.' && is_word_byte(at + 1))) {
      at = std::max(run_end(at), at + 1);
    }
    const size_t separator = text_.substr(start, at - start).find('\\');
    if (separator == 0 || (separator != text_.npos && has(start + separator, "\\n") &&
                           !is_ascii_lower(peek(start + separator + 2)))) break;
    if (separator != text_.npos || ends_in_file_type(start, at)) end = at, spaces = -1;
  }
  return end;
}

bool AddressScanner::ends_in_file_type(size_t begin, size_t end) const {
  for (size_t dot = end; dot > begin && end - dot <= kMaxSuffix;) {
    if (text_[--dot] == '.') return is_known_suffix(text_.substr(dot + 1, end - dot - 1));
  }
  return false;
}

}  // namespace chuviet
