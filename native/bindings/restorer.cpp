// Lattice search, and the restorer.
#include "bindings/restorer.h"

#include <cmath>

#include "bindings/topics.h"

namespace chuviet {
namespace {

using Row = std::tuple<uint32_t, uint32_t, std::vector<std::pair<WordId, float>>>;  // start, end, arcs
using Place = std::pair<uint32_t, uint32_t>;                                        // of an arc: its row, and where in it

void check_score(float score) { require(std::abs(score) < 1e6f, "an arc's score must be finite"); }

auto decode(const MappedModel& model, const std::vector<Row>& rows, const SearchOptions& options, size_t count) {
  Lattice lattice;
  std::vector<Place> places;
  std::vector<std::vector<double>> posteriors;
  uint32_t last = 0;
  for (const auto& [start, end, arcs] : rows) {
    for (uint32_t i = 0; i < arcs.size(); ++i) {
      model.check_word(arcs[i].first);
      check_score(arcs[i].second);
      const size_t arc = lattice.add(arcs[i].first, arcs[i].second);
      places.insert(places.begin() + arc, Place(uint32_t(posteriors.size()), i));
    }
    lattice.end_row(start, end);
    posteriors.emplace_back(arcs.size());
    last = std::max(last, end);
  }
  lattice.close(0, last);
  return model.checked_unlocked([&] {
    Trellis trellis;
    Decoder decoder(*model.model);
    const Path& best = decoder.decode(lattice, options, &trellis);
    std::vector<double> by_arc;
    const double total = trellis.posteriors(by_arc);
    for (size_t arc = 0; arc < places.size(); ++arc) posteriors[places[arc].first][places[arc].second] = by_arc[arc];
    std::vector<std::pair<double, std::vector<Place>>> paths;
    for (const Path& path : count > 1 ? trellis.best_paths(count) : std::vector<Path>{best}) {
      paths.emplace_back(path.score, std::vector<Place>());
      for (const uint32_t arc : path.arcs) paths.back().second.push_back(places[arc]);
    }
    return std::tuple(std::move(paths), std::move(posteriors), total);
  });
}

// A source that is a Python function: see Proposal in the restorer's model.
class PythonSource : public Source {
 public:
  explicit PythonSource(nb::handle propose) : propose_(nb::borrow(propose)) {}

 private:
  void offer(const Sentence& sentence, EditLattice& lattice) const override {
    if (!sentence.size()) return;
    const size_t first = sentence.node(0), size = sentence.tokens[sentence.size() - 1].end - first;
    const nb::gil_scoped_acquire acquire;
    for (const nb::handle proposal : propose_(to_bytes(sentence.text.substr(first, size)))) {
      const auto [start, end, text, kind, words, score] =
          nb::cast<std::tuple<size_t, size_t, std::string, std::string, std::vector<std::string>, float>>(proposal);
      require(start < end && end <= size && !words.empty(), "a proposal needs words, and a span in its sentence");
      check_score(score);
      const Edit edit{first + start, first + end, lattice.keep(kind)->c_str(), nullptr, lattice.keep(text)};
      if (is_claimed(sentence, edit, lattice)) continue;
      std::vector<EditLattice::Arc> chain;
      for (const std::string& word : words) chain.push_back({sentence.model.vocabulary().id(word), 0, {edit.end, edit.end}});
      chain.front().score = score;
      chain.front().edit = edit;
      lattice.add_chain(edit.begin, sentence.node_after(edit.end), chain);
    }
  }

  static bool is_claimed(const Sentence& sentence, const Edit& edit, const EditLattice& lattice) {
    for (size_t i = 0; i < sentence.size() && sentence.tokens[i].begin < edit.end; ++i) {
      if (sentence.tokens[i].end > edit.begin && lattice.claimed(i)) return true;
    }
    return false;
  }

  nb::object propose_;
};

RestorerWeights weights_of(nb::handle named) {
  const auto get = [&](const char* name) { return nb::cast<float>(named.attr(name)); };
  RestorerWeights weights{};
  weights.letter_case = get("letter_case");
  weights.english_bias = get("english_bias");
  weights.english_switch = get("english_switch");
  weights.accented_margin = get("accented_margin");
  weights.clause_margin = get("clause_margin");
  weights.unsplit_cost = get("unsplit_cost");
  weights.places = get("places");
  weights.names = get("names");
  weights.unknown_word = get("unknown_word");
  weights.sharpness = get("sharpness");
  weights.network = get("network");
  weights.network_prior = get("network_prior");
  weights.topic_words = get("topic_words");
  weights.topic_pairs = get("topic_pairs");
  return weights;
}

InputMethod input_method(const std::string& name) {
  require(name == "telex" || name == "vni", "no such input method");
  return name == "telex" ? InputMethod::telex : InputMethod::vni;
}

}  // namespace

void bind_search(nb::module_& m) {
  nb::class_<SearchOptions>(m, "SearchOptions")
      .def("__init__", [](SearchOptions* self, size_t beam, float threshold, bool begin, bool end) {
        require(beam > 0 && threshold >= 0, "the beam must hold something");
        new (self) SearchOptions{beam, threshold, begin, end};
      }, "beam"_a, "threshold"_a, "begin"_a, "end"_a);
  m.def("decode", decode);
}

void bind_restorer(nb::module_& m) {
  m.def("press_keys", [](nb::bytes keys, const std::string& method) -> std::optional<std::tuple<std::string, int, int>> {
    const auto keyed = press_keys(view(keys), input_method(method));
    if (!keyed) return {};
    std::string text;
    keyed->word.append_to(text);
    return {{text, keyed->liberties, keyed->corrections}};
  });
  nb::class_<MappedRestorer>(m, "Restorer")
      .def("__init__", [](MappedRestorer* self, const MappedModel& model, nb::handle case_shares, nb::handle english,
                          nb::handle weights, nb::object network, nb::bytes phrases,
                          const std::vector<std::string>& keystrokes, nb::iterable sources, nb::bytes favoured,
                          nb::bytes names, const std::tuple<nb::bytes, nb::bytes, nb::bytes>& places, const std::string& field,
                          const MappedTopics* topics) {
        const auto& [spellings, entries, areas] = places;
        SourceOptions options{view(phrases), {}, {}, view(favoured), view(names), {view(spellings), view(entries), view(areas)},
                              field == "name" ? Field::name : field == "address" ? Field::address : Field::any};
        for (const std::string& method : keystrokes) options.keystrokes.push_back(input_method(method));
        for (const nb::handle propose : sources) options.others.push_back(std::make_shared<PythonSource>(propose));
        MarkScorer scorer = [network](const std::string& keys) {
          const nb::gil_scoped_acquire acquire;
          const Buffer scores(network(to_bytes(keys)));
          return std::vector<float>(scores.data<float>(), scores.data<float>() + scores.size<float>());
        };
        new (self) MappedRestorer{
            model, Restorer(*model.model, {Buffer(case_shares).bytes(), Buffer(english).bytes()}, weights_of(weights),
                            options, network.is_none() ? nullptr : std::move(scorer), topics ? &topics->weights : nullptr)};
      }, "model"_a, "case_shares"_a, "english"_a, "weights"_a, "network"_a.none() = nb::none(),
           "phrases"_a = nb::bytes(""), "keystrokes"_a = nb::tuple(), "sources"_a = nb::tuple(),
           "favoured"_a = nb::bytes(""), "names"_a = nb::bytes(""),
           "places"_a = nb::make_tuple(nb::bytes(""), nb::bytes(""), nb::bytes("")), "field"_a = "",
           "topics"_a.none() = nb::none(), nb::keep_alive<1, 2>(), nb::keep_alive<1, 14>())
      .def("settle_tokens", [](const MappedRestorer& mapped, nb::bytes text, const SearchOptions& search) {
        return to_bytes(mapped.model.checked_unlocked([&] { return mapped.restorer.settle_tokens(view(text), search); }));
      })
      .def("token_edits", [](const MappedRestorer& mapped, nb::bytes text, const SearchOptions& search) {
        nb::list edits;
        for (const TokenEdit& edit : mapped.model.checked_unlocked([&] { return mapped.restorer.token_edits(view(text), search); })) {
          edits.append(nb::make_tuple(edit.start, edit.end, edit.text, edit.kind));
        }
        return edits;
      })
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
