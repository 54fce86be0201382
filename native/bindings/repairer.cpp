// The repairer.
#include "repair/repairer.h"

#include "bindings/restorer.h"

namespace chuviet {
namespace {

struct MappedRepairer {
  const MappedModel& model;
  Repairer repairer;
};

MarkCosts costs_of(nb::handle named) {
  const auto get = [&](const char* name) { return nb::cast<float>(named.attr(name)); };
  return {get("swap"),    get("tone"),     get("shape"),   get("both"),    get("partial"),  get("dropped"),
          get("informal"), get("caution"), get("unknown"), get("distrust"), get("sharpness")};
}

RepairWeights weights_of(nb::handle named, nb::handle by_ngrams, nb::handle final) {
  const auto get = [&](const char* name) { return nb::cast<float>(named.attr(name)); };
  return {get("edited_chat"), get("edited_error"), get("literary"), get("literal"),      get("rule"),
          get("real_word"),   get("pair"),         get("slip"),     get("real_slip"),    get("telex"),
          get("glue"),        get("split"),        get("capital"),  costs_of(by_ngrams), costs_of(final)};
}

}  // namespace

void bind_repairer(nb::module_& m) {
  nb::class_<MappedRepairer>(m, "Repairer")
      .def("__init__", [](MappedRepairer* self, const MappedRestorer& mapped, nb::bytes table,
                          const std::vector<std::pair<std::string, std::string>>& words, nb::handle weights,
                          nb::handle by_ngrams, nb::handle final, bool chat, bool marks, bool spacing) {
        mapped.model.check_unchanged();
        new (self)
            MappedRepairer{mapped.model, Repairer(mapped.restorer, view(table), words,
                                                  weights_of(weights, by_ngrams, final), {chat, marks, spacing})};
      }, "restorer"_a, "table"_a, "words"_a, "weights"_a, "by_ngrams"_a, "final"_a, "chat"_a, "marks"_a, "spacing"_a,
           nb::keep_alive<1, 2>())
      .def("repair", [](const MappedRepairer& mapped, nb::bytes text, const SearchOptions& search) {
        return to_bytes(mapped.model.checked_unlocked([&] { return mapped.repairer.repair(view(text), search); }));
      })
      .def("stages", [](const MappedRepairer& mapped, nb::bytes text, const SearchOptions& search) {
        nb::list stages;
        for (const Changes& changes :
             mapped.model.checked_unlocked([&] { return mapped.repairer.stages(view(text), search); })) {
          nb::list stage;
          for (const Change& c : changes) stage.append(nb::make_tuple(c.begin, c.end, c.text, c.kind, c.confidence));
          stages.append(stage);
        }
        return stages;
      });
}

}  // namespace chuviet
