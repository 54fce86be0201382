#pragma once

#include "bindings/common.h"
#include "restore/restorer.h"

namespace chuviet {

// A restorer with the model that it reads. Neither call needs the GIL.
struct MappedRestorer {
  const MappedModel& model;
  Restorer restorer;

  std::string restore(std::string_view text, const SearchOptions& search) const {
    return model.checked([&] { return restorer.restore(text, search); });
  }
  Analysis analyse(std::string_view text, const SearchOptions& search, size_t count) const {
    return model.checked([&] { return restorer.analyse(text, search, count); });
  }
};

}  // namespace chuviet
