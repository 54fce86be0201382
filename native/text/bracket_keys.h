// Telex types ơ and ư with [ and ], which the tokenizer takes for punctuation.
#pragma once

#include <vector>

#include "text/tokenizer.h"

namespace chuviet {

constexpr std::string_view kBracketKeys = "[]{}";

// The tokens of a sentence, with one word for each run such as t] or ng][if that spells a syllable.
// Brackets that pair with others stay as they are.
std::vector<Token> join_bracket_keys(std::string_view text, const std::vector<Token>& tokens);

}  // namespace chuviet
