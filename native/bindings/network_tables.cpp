// The tables of the restorer's network.
#include "restore/network_tables.h"

#include "bindings/common.h"
#include "restore/lexicon.h"

namespace chuviet {
namespace {

struct MappedTables : Mapped {
  MappedTables(nb::handle named, nb::handle vocabulary, size_t boundary, nb::handle compatible)
      : tables(table(named["words"]), table(named["styles"]), table(named["pairs"]), table(named["forms"]),
               {kept<int64_t>(vocabulary.attr("pairs")), kept<int64_t>(vocabulary.attr("form_starts")),
                kept<int64_t>(vocabulary.attr("form_classes")), kept<float>(vocabulary.attr("form_priors")), boundary},
               kept<bool>(compatible)) {}
  MappedTables(const MappedTables&) = delete;

  template <class T>
  const T* kept(nb::handle array) { return buffers.emplace_back(array).data<T>(); }

  VectorTable table(nb::handle given) {
    const nb::object values = given.attr("values");
    const auto [rows, width] = nb::cast<std::pair<size_t, size_t>>(values.attr("shape"));
    return {kept<int8_t>(values), kept<float>(given.attr("scales")), rows, width};
  }

  const NetworkTables tables;
};

struct GivenTokens {
  GivenTokens(const NetworkTables& tables, nb::handle tokens)
      : words(tokens.attr("words")), styles(tokens.attr("styles")), marks(tokens.attr("marks")) {
    const auto [length, sentences] = nb::cast<std::pair<size_t, size_t>>(tokens.attr("words").attr("shape"));
    batch = {words.data<int64_t>(), styles.data<int64_t>(), marks.data<int64_t>(), length, sentences};
    for (const Buffer* part : {&words, &styles, &marks}) require(part->size<int64_t>() == batch.size(), "the tokens differ in size");
    require(tables.holds(batch), "no such token");
  }

  const Buffer words, styles, marks;
  TokenBatch batch;
};

float* rows_of(const Buffer& buffer, size_t rows, size_t width) {
  require(buffer.size<float>() == rows * width, "an array does not fit the tokens");
  return buffer.data<float>();
}

}  // namespace

void bind_network_tables(nb::module_& m) {
  nb::class_<MappedTables>(m, "NetworkTables")
      .def(nb::init<nb::handle, nb::handle, size_t, nb::handle>())
      .def("add_inputs", [](const MappedTables& mapped, nb::handle tokens, nb::handle vectors, nb::handle pairs) {
        const NetworkTables& tables = mapped.tables;
        const GivenTokens given(tables, tokens);
        const Buffer of_tokens(vectors, PyBUF_WRITABLE), of_gaps(pairs, PyBUF_WRITABLE);
        const size_t size = given.batch.size(), gaps = size + given.batch.sentences;
        unlocked([&] { tables.add_inputs(given.batch, rows_of(of_tokens, size, tables.words.width), rows_of(of_gaps, gaps, tables.pairs.width)); });
      })
      .def("score", [](const MappedTables& mapped, nb::handle tokens, nb::handle states, float prior, float floor, nb::handle scores) {
        const NetworkTables& tables = mapped.tables;
        const GivenTokens given(tables, tokens);
        const Buffer read(states), written(scores, PyBUF_WRITABLE);
        const size_t size = given.batch.size();
        unlocked([&] { tables.score(given.batch, rows_of(read, size, tables.forms.width), prior, floor, rows_of(written, size, Marks::kClasses)); });
      });
}

}  // namespace chuviet
