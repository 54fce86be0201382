#pragma once

#include "bindings/common.h"
#include "restore/topics/scorer.h"

namespace chuviet {

struct MappedTopics {
  MappedTopics(nb::handle words, nb::handle pairs, nb::handle values, nb::handle scales, nb::handle mixes);

  const Buffer words, pairs, values, scales, mixes;
  const topics::Weights weights;
};

}  // namespace chuviet
