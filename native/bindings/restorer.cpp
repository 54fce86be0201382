// Lattice search, and the restorer.
#include "bindings/restorer.h"

#include <cmath>

namespace chuviet {

void bind_search(nb::module_& m) {
  nb::class_<SearchOptions>(m, "SearchOptions")
      .def("__init__", [](SearchOptions* self, size_t beam, float threshold, bool begin, bool end) {
        require(beam > 0 && threshold >= 0, "the beam must hold something");
        new (self) SearchOptions{beam, threshold, begin, end};
      }, "beam"_a, "threshold"_a, "begin"_a, "end"_a);
  m.def("decode", [](const MappedModel& model, const std::vector<std::vector<std::pair<WordId, float>>>& rows,
                     const SearchOptions& options, size_t count) {
    Lattice lattice;
    for (const auto& row : rows) {
      require(!row.empty() && std::is_sorted(row.begin(), row.end()), "each position needs options, in order");
      for (const auto& [word, score] : row) {
        model.check_word(word);
        require(std::abs(score) < 1e6f, "an option's score must be finite");
        lattice.add(word, score);
      }
      lattice.end_position();
    }
    return model.checked_unlocked([&] {
      Trellis trellis;
      Decoder decoder(*model.model);
      const Path& best = decoder.decode(lattice, options, &trellis);
      std::vector<double> posteriors;
      const double total = trellis.posteriors(posteriors);
      std::vector<std::pair<double, std::vector<uint32_t>>> paths;
      for (Path& path : count > 1 ? trellis.best_paths(count) : std::vector<Path>{best}) {
        paths.emplace_back(path.score, std::move(path.options));
      }
      return std::tuple(std::move(paths), std::move(posteriors), total);
    });
  });
}

void bind_restorer(nb::module_& m) {
  nb::class_<MappedRestorer>(m, "Restorer")
      .def("__init__", [](MappedRestorer* self, const MappedModel& model, nb::handle case_shares, nb::handle english,
                          std::array<float, 6> weights, nb::bytes phrases, nb::object network) {
        MarkScorer scorer = [network](const std::string& keys) {
          const nb::gil_scoped_acquire acquire;
          const Buffer scores(network(to_bytes(keys)));
          return std::vector<float>(scores.data<float>(), scores.data<float>() + scores.size<float>());
        };
        new (self) MappedRestorer{
            model, Restorer(*model.model, {Buffer(case_shares).bytes(), Buffer(english).bytes()},
                            {weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]}, view(phrases),
                            network.is_none() ? nullptr : std::move(scorer))};
      }, "model"_a, "case_shares"_a, "english"_a, "weights"_a, "phrases"_a, "network"_a.none(), nb::keep_alive<1, 2>())
      .def("restore", [](const MappedRestorer& restorer, nb::bytes text, const SearchOptions& search) {
        return to_bytes(unlocked([&] { return restorer.restore(view(text), search); }));
      })
      .def("analyse", [](const MappedRestorer& restorer, nb::bytes text, const SearchOptions& search, size_t count) {
        require(count > 0, "at least one alternative");
        const Analysis analysis = unlocked([&] { return restorer.analyse(view(text), search, count); });
        nb::list syllables, alternatives;
        for (const RestoredSyllable& s : analysis.syllables) {
          syllables.append(nb::make_tuple(s.start, s.end, s.text, s.confidence));
        }
        for (const auto& [version, prob] : analysis.alternatives) alternatives.append(nb::make_tuple(to_bytes(version), prob));
        return nb::make_tuple(syllables, alternatives);
      });
}

}  // namespace chuviet
