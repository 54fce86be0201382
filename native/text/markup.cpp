#include "text/markup.h"

#include <iterator>
#include <utility>

namespace chuviet {
namespace {

// Whatever lies between these is code.
constexpr std::pair<std::string_view, std::string_view> kDelimiters[] = {
    {"{{", "}}"},  {"{%", "%}"}, {"{#", "#}"},  // Jinja, Django, Liquid, Mustache, Vue, Go
    {"{!", "}"},   {"{$", "}"},                 // Blade, Salesforce, Smarty
    {"<%", "%>"},  {"<?", "?>"}, {"<#", ">"},   // ERB, EJS, JSP, ASP, PHP, FreeMarker
    {"[[", "]]"},  {"[%", "%]"},                // wikis, Thymeleaf, Template Toolkit
    {"${", "}"},   {"$(", ")"},  {"#{", "}"},   // shells, JavaScript, Make, Ruby
    {"%{", "}"},   {"@{", "}"},  {"*|", "|*"},  // Rails, Razor, Mailchimp
};
static_assert(std::size(kDelimiters) == MarkupScanner::kDelimiterPairs);

bool is_name_byte(char c) { return is_ascii_alnum(c) || c == '_'; }
bool is_blank(char c) { return c == ' '; }

}  // namespace

size_t MarkupScanner::end(size_t at) {
  const char sign = text_[at];
  if (is_one_of(sign, "$%") && is_ascii_digit(peek(at - 1)) && peek(at + 1) != '{') return 0;  // 5$(re), 10%o
  if (const size_t end = is_one_of(peek(at + 1), "{%#!$?[(|") ? delimited_end(at) : 0) return end;
  switch (sign) {
    case '<':
      return tag_end(at);
    case '{':
      return braced_field_end(at);
    case '%':
      return percent_field_end(at);
    case '$':
    case '@':
      return variable_end(at);
    default:
      return 0;
  }
}

size_t MarkupScanner::delimited_end(size_t at) {
  if (has(at, "[[\"") || has(at, "[['")) return 0;  // a list of lists
  for (size_t pair = 0; pair < kDelimiterPairs; ++pair) {
    const auto [opener, closer] = kDelimiters[pair];
    if (text_[at] != opener[0] || text_[at + 1] != opener[1] || delimited_[pair].ahead_of(at)) continue;
    size_t end = at + opener.size();
    while (!ends_line(end) && !has(end, closer)) ++end;
    return ends_line(end) ? delimited_[pair].reach(end) : end + closer.size();
  }
  return 0;
}

// <b>, </p> and <a href="…">. "a <b va c> d" is text: attributes need an equals sign.
size_t MarkupScanner::tag_end(size_t at) {
  size_t end = at + 1 + (peek(at + 1) == '/');
  if (!is_ascii_letter(peek(end))) return 0;
  end = skip(end, is_name_byte);
  // A quoted value may hold a template's angle brackets.
  const bool quotes = !quoting_tag_.ahead_of(at);
  bool attributes = false, words = false;
  for (char quote = 0; !ends_line(end) && (quote || !is_one_of(text_[end], "<>")); ++end) {
    const char c = text_[end];
    if (quote) quote = c == quote ? 0 : quote;
    else if (quotes && is_one_of(c, "\"'") && text_[end - 1] == '=') quote = c;
    attributes |= c == '=';
    words |= !is_one_of(c, " /");
  }
  if (peek(end) == '>' && (attributes || !words)) return end + 1;
  if (!quotes) return 0;
  quoting_tag_.reach(end);
  return tag_end(at);
}

// {ten}, { khach.ten }, {gia:>10,d}, and the head of ICU's {so, plural, …}. Braces around several words are prose.
size_t MarkupScanner::braced_field_end(size_t at) const {
  const size_t name = skip(at + 1, is_blank);
  size_t end = skip(name, [](char c) { return is_name_byte(c) || is_one_of(c, ".-[]()'\""); });
  if (!is_name_byte(peek(name)) && !is_one_of(peek(name), ":!")) return 0;
  if (peek(end) == ',') {
    const size_t type = skip(end + 1, is_blank), type_end = skip(type, is_ascii_lower);
    for (std::string_view known : {"plural", "select", "selectordinal", "number", "date", "time"}) {
      if (text_.substr(type, type_end - type) == known) return type_end;
    }
  }
  if (is_one_of(peek(end), ":!|=")) end = skip(end, [](char c) { return c > ' ' && c != '{' && c != '}'; });
  end = skip(end, is_blank);
  return peek(end) == '}' ? end + 1 : 0;
}

// %ten%, and printf's %d, %1$s and %(gia)5.2f.
size_t MarkupScanner::percent_field_end(size_t at) const {
  size_t end = skip(at + 1, is_name_byte);
  if (is_ascii_letter(peek(at + 1)) && peek(end) == '%') return end + 1;
  const bool named = peek(at + 1) == '(';
  end = named ? skip(at + 2, is_name_byte) : at + 1;
  if (named && (end == at + 2 || peek(end++) != ')')) return 0;
  end = skip(end, [](char c) { return is_ascii_digit(c) || is_one_of(c, "$#+-."); });
  if (named) return is_ascii_lower(peek(end)) ? run_end(end) : 0;
  return is_one_of(peek(end), "cdefgiosux") && run_end(end) == end + 1 ? end + 1 : 0;
}

// $ten, $khach->ten and @lan.anh.
size_t MarkupScanner::variable_end(size_t at) const {
  if (!is_ascii_letter(peek(at + 1))) return 0;
  for (size_t end = run_end(at + 1);;) {
    const size_t member = end + (peek(end) == '.' ? 1 : has(end, "->") ? 2 : 0);
    const bool goes_on = text_[at] == '@' ? is_ascii_alnum(peek(member)) : is_ascii_lower(peek(member));
    if (member == end || !goes_on) return end;
    end = run_end(member);
  }
}

}  // namespace chuviet
