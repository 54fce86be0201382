#pragma once

#include <stdexcept>

namespace chuviet {

// A fault in the caller's data. Python raises it as InputError.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace chuviet
