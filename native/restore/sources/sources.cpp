#include "restore/sources/source.h"

namespace chuviet {

std::shared_ptr<const Source> phrase_source(std::string_view lines);
std::shared_ptr<const Source> keystroke_source(const Lexicon& lexicon, const std::vector<InputMethod>& methods);
std::shared_ptr<const Source> mark_source();

Sources make_sources(const Lexicon& lexicon, const SourceOptions& options) {
  Sources sources;
  if (!options.phrases.empty()) sources.push_back(phrase_source(options.phrases));
  if (!options.keystrokes.empty()) sources.push_back(keystroke_source(lexicon, options.keystrokes));
  sources.insert(sources.end(), options.others.begin(), options.others.end());
  sources.push_back(mark_source());  // last, as it gives a row to every token that is left
  return sources;
}

}  // namespace chuviet
