#include "restore/sources/source.h"

namespace chuviet {

std::shared_ptr<const Source> phrase_source(std::string_view lines);
std::shared_ptr<const Source> keystroke_source(const Lexicon& lexicon, const std::vector<InputMethod>& methods);
std::shared_ptr<const Source> favoured_source(std::string_view lines, float sharpness);
std::shared_ptr<const Source> place_source(const PlaceLists& lists, float weight, bool is_address);
std::shared_ptr<const Source> name_source(std::string_view model, const RestorerWeights& weights, bool is_name);
std::shared_ptr<const Source> mark_source(float unsplit_cost);

Sources make_sources(const Lexicon& lexicon, const RestorerWeights& weights, const SourceOptions& options) {
  Sources sources;
  if (!options.phrases.empty()) sources.push_back(phrase_source(options.phrases));
  if (!options.keystrokes.empty()) sources.push_back(keystroke_source(lexicon, options.keystrokes));
  if (!options.favoured.empty()) sources.push_back(favoured_source(options.favoured, weights.sharpness));
  if (!options.places.entries.empty()) {
    sources.push_back(place_source(options.places, weights.places, options.field == Field::address));
  }
  if (!options.names.empty()) sources.push_back(name_source(options.names, weights, options.field == Field::name));
  sources.insert(sources.end(), options.others.begin(), options.others.end());
  sources.push_back(mark_source(weights.unsplit_cost));  // last, as it gives a row to every token that is left
  return sources;
}

}  // namespace chuviet
