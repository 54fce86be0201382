// Spaces around punctuation, by rule.
#pragma once

#include "repair/change.h"
#include "repair/user_words.h"

namespace chuviet {

// Appends the changes for one line. They count its bytes.
void space_signs(std::string_view line, const UserWords& user_words, Changes& changes);

}  // namespace chuviet
