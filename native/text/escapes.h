// Characters that are spelled out for a program. Each function gives the end of one at `at`, or 0.
#pragma once

#include <cstddef>
#include <string_view>

namespace chuviet {

constexpr char kEscape = 0x1B;

// ECMA-48's ESC [ 1;32 m, which sets a colour, or ESC ( B, which tput adds to a reset.
size_t terminal_escape_end(std::string_view text, size_t at);

// \n, \r or \t, unless it rather starts a LaTeX command or a folder's name.
size_t spacing_escape_end(std::string_view text, size_t at);

// &amp;, &#39; or &#x27;.
size_t entity_end(std::string_view text, size_t at);

// A letter or mark: &agrave;, &#224;, \u00e0, \xc3\xa0, %C3%A0 or e-mail's =C3=A0.
size_t escaped_letter_end(std::string_view text, size_t at);

}  // namespace chuviet
