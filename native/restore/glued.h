// Words that touch digits or each other: 2cai, khoan-100924, HoChiMinh. To the tokenizer each is one token,
// and the restorer reads its pieces.
#pragma once

#include <vector>

#include "lm/levels.h"
#include "text/tokenizer.h"

namespace chuviet {

// Replaces such tokens by their pieces, and drops the signs that stand for spaces.
// `runs` gets each run of words that came out of one, as token numbers.
void split_glued(std::string_view text, std::vector<Token>& tokens, std::vector<Range>& runs);

// Whether a lone d follows a sum of money, as in 150.000d, and not a model's number, as in 1000D.
bool is_dong(std::string_view text, const Token& number, const Token& word);

}  // namespace chuviet
