// The restorer's topics, and their trainer.
#include "bindings/topics.h"

#include "restore/topics/trainer.h"

namespace chuviet {
namespace {

using topics::Vector;

topics::Rows checked_rows(size_t rows, const Buffer& pairs, const Buffer& mixes) {
  const size_t count = pairs.size<uint32_t>();
  require(rows >= count + kMarkers && rows - count <= UINT16_MAX, "the topics have too few words, or too many");
  require(mixes.size<Vector>() == topics::kMixes, "the topics' mixes have another shape");
  return {uint32_t(rows - count), pairs.data<uint32_t>(), count};
}

struct HeldTrainer {
  HeldTrainer(nb::handle given_pairs, nb::handle given_vectors, nb::handle given_mixes)
      : pairs(given_pairs), vectors(given_vectors, PyBUF_WRITABLE), mixes(given_mixes, PyBUF_WRITABLE),
        trainer(checked_rows(vectors.size<Vector>(), pairs, mixes), vectors.data<Vector>(), vectors.size<Vector>(), mixes.data<Vector>()) {}

  const Buffer pairs, vectors, mixes;
  topics::Trainer trainer;
};

}  // namespace

MappedTopics::MappedTopics(nb::handle given_words, nb::handle given_pairs, nb::handle given_values, nb::handle given_scales,
                           nb::handle given_mixes)
    : words(given_words), pairs(given_pairs), values(given_values), scales(given_scales), mixes(given_mixes),
      weights{words.bytes(), checked_rows(scales.size<float>(), pairs, mixes),
              {values.data<int8_t>(), scales.data<float>(), scales.size<float>(), topics::kWidth}, mixes.data<Vector>()} {
  const size_t lines = std::count(weights.words.begin(), weights.words.end(), '\n') + 1;
  require(lines == weights.rows.words && values.size<int8_t>() == scales.size<float>() * topics::kWidth, "the topics do not fit together");
}

void bind_topics(nb::module_& m) {
  m.attr("TOPIC_MIXES_SHAPE") = nb::make_tuple(topics::kMixes, topics::kWidth);
  nb::class_<MappedTopics>(m, "Topics").def(nb::init<nb::handle, nb::handle, nb::handle, nb::handle, nb::handle>());
  nb::class_<HeldTrainer>(m, "TopicTrainer")
      .def(nb::init<nb::handle, nb::handle, nb::handle>())
      .def("learn", [](HeldTrainer& held, nb::handle given, float first_rate, float last_rate) {
        const Buffer text(given);
        const uint16_t *words = text.data<uint16_t>(), *end = words + text.size<uint16_t>();
        require(words < end && *words == kBegin, "the text must open a sentence");
        require(*std::max_element(words, end) < held.trainer.rows.words, "no such word");
        return unlocked([&] { return held.trainer.learn(words, end - words, first_rate, last_rate); });
      });
}

}  // namespace chuviet
