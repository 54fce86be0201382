#pragma once

#include "bindings/common.h"
#include "restore/restorer.h"

namespace chuviet {

// A restorer with the model that it reads. No call needs the GIL.
struct MappedRestorer {
  const MappedModel& model;
  Restorer restorer;

  std::string restore(std::string_view text, const SearchOptions& search) const {
    return model.checked([&] { return restorer.restore(text, search); });
  }
  void mark_words(std::string_view text, std::vector<Token>& tokens, const SearchOptions& search) const {
    model.checked([&] { restorer.mark_words(text, tokens, search); });
  }
  Analysis analyse(std::string_view text, const SearchOptions& search, size_t count) const {
    return model.checked([&] { return restorer.analyse(text, search, count); });
  }
};

}  // namespace chuviet
