#pragma once

#include <string>
#include <vector>

namespace chuviet {

struct Change {
  size_t begin, end;
  std::string text;
  const char* kind;
  double confidence;
};

using Changes = std::vector<Change>;  // in order, and apart

}  // namespace chuviet
