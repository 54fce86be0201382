// UTF-8 that was read as a code page.
#pragma once

#include "text/garbled.h"

namespace chuviet {

// kGarbled for Nguyá»…n. kDoubtful for ĐÃ…, where a sign that follows a word could be a second byte.
WordEvidence::Verdict misread(std::string_view word);

}  // namespace chuviet
