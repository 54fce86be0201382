// The module chuviet._native. src/chuviet/_native.pyi describes it.
#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <cmath>
#include <deque>
#include <system_error>

#include "lm/arpa.h"
#include "lm/compact.h"
#include "lm/mix.h"
#include "lm/prune.h"
#include "lm/text_scores.h"
#include "restore/restorer.h"
#include "segment/trainer.h"
#include "text/sentences.h"
#include "train/estimator.h"
#include "util/parallel.h"

namespace nb = nanobind;
using namespace nb::literals;

namespace chuviet {
namespace {

// The bytes of any Python buffer, held for as long as this lives. It spares us importing NumPy.
class Buffer {
 public:
  explicit Buffer(nb::handle object, int flags = PyBUF_SIMPLE) {
    if (PyObject_GetBuffer(object.ptr(), &view_, flags)) throw nb::python_error();
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { PyBuffer_Release(&view_); }

  std::string_view bytes() const { return {data<char>(), size<char>()}; }
  template <class T>
  T* data() const { return static_cast<T*>(view_.buf); }
  template <class T>
  size_t size() const { return view_.len / sizeof(T); }

 private:
  Py_buffer view_;
};

std::string_view view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }
template <class T>
nb::bytes to_bytes(const std::vector<T>& values) { return nb::bytes(values.data(), values.size() * sizeof(T)); }

template <class Job>
auto unlocked(Job job) {
  const nb::gil_scoped_release release;
  return job();
}

void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

// A model with the buffers that it reads.
struct MappedModel {
  std::deque<Buffer> buffers;
  std::unique_ptr<Model> model;

  const Model* operator->() const { return model.get(); }
  void check_level(int level) const { require(level >= 0 && level < model->order(), "no such level"); }
  void check_word(WordId word) const { require(word < model->size(0), "no such word"); }
};

void bind_text(nb::module_& m) {
  m.def("strip", [](nb::bytes text) { return to_bytes(unlocked([&] { return strip_marks(view(text)); })); });
  m.def("respell", [](nb::bytes text, bool modern) {
    const auto placement = modern ? TonePlacement::modern : TonePlacement::traditional;
    return to_bytes(unlocked([&] { return respell(view(text), placement); }));
  });
  m.def("model_text", [](nb::bytes text, bool keep_case) {
    return to_bytes(unlocked([&] { return model_text(view(text), keep_case); }));
  });
  m.def("model_lines", [](nb::bytes text) { return to_bytes(unlocked([&] { return model_lines(view(text)); })); });
  m.def("syllable", [](nb::bytes text) -> std::optional<std::tuple<std::string, std::string, std::string, int>> {
    Word word;
    const auto parts = word.parse(view(text)) ? word.syllable() : std::nullopt;
    if (!parts) return {};
    return {{parts->onset, parts->nucleus, parts->coda, parts->tone}};
  });
  m.def("sentences", [](nb::bytes bytes) {
    const std::string_view text = view(bytes);
    std::vector<std::vector<std::tuple<size_t, size_t, int>>> sentences;
    std::vector<Token> tokens;
    size_t byte = 0, offset = 0;
    for (SentenceReader reader(text, text.size() + 1); reader.next(tokens);) {
      sentences.emplace_back();
      for (const Token& token : tokens) {
        const size_t start = offset + count_chars(text.substr(byte, token.begin - byte));
        offset = start + count_chars(token.in(text));
        byte = token.end;
        sentences.back().emplace_back(start, offset, static_cast<int>(token.kind));
      }
    }
    return sentences;
  });
}

void bind_training(nb::module_& m) {
  nb::class_<Counts>(m, "Counts")
      .def(nb::init<int, int, size_t, int>(), "order"_a, "spill_file"_a, "memory"_a, "threads"_a)
      .def_prop_ro("parts", &Counts::part_count)
      .def_prop_ro("spilled_bytes", [](Counts& counts) { return counts.spool.spilled_bytes(); })
      .def("add_text", [](Counts& counts, size_t part, nb::bytes text) {
        unlocked([&] { counts.part(part).add_text(view(text)); });
      })
      .def("add_counts", [](Counts& counts, const std::vector<std::string_view>& words, int length,
                            nb::handle ngrams, nb::handle values, bool totals) {
        const Buffer ids(ngrams), weights(values);
        const size_t size = weights.size<uint64_t>();
        require(length > 0 && ids.size<uint32_t>() == size * length, "one count for each n-gram");
        counts.part(0).add_counts(words, ids.data<uint32_t>(), length, weights.data<uint64_t>(), size, totals);
      })
      .def("input_sizes", [](Counts& counts) {
        std::array<uint64_t, 3> sizes{};
        for (size_t i = 0; i < counts.part_count(); ++i) {
          sizes[0] += counts.part(i).sentences;
          sizes[1] += counts.part(i).tokens;
          sizes[2] += counts.part(i).counted_ngrams;
        }
        return sizes;
      })
      .def("count", [](Counts& counts, const std::vector<uint64_t>& thresholds, uint64_t min_count,
                       uint64_t max_size, std::optional<std::string> allowed) {
        unlocked([&] { counts.count({min_count, max_size, std::move(allowed)}, thresholds); });
      })
      .def("words", [](Counts& counts, bool kept_only) {
        const std::string_view text = counts.vocabulary.text;
        return to_bytes(kept_only ? text.substr(0, counts.vocabulary.kept_bytes) : text);
      })
      .def("level_size", &Counts::level_size)
      .def("counts_of_counts", &Counts::counts_of_counts)
      .def("write", &Counts::write, nb::call_guard<nb::gil_scoped_release>())
      .def("estimate", [](Counts& counts, const std::string& smoothing, std::vector<double> parameters, int file,
                          const std::vector<uint64_t>& offsets, bool consume) {
        const auto method = Smoothing::named(smoothing, counts.order, std::move(parameters));
        unlocked([&] { estimate(counts, *method, file, offsets, consume); });
      });
}

void bind_model(nb::module_& m) {
  nb::class_<State>(m, "State")
      .def(nb::init<>())
      .def(nb::init<const State&>())
      .def("key", [](const State& state) { return nb::bytes(state.nodes, state.length * sizeof(uint32_t)); })
      .def("set_key", [](State& state, nb::bytes key) {
        require(key.size() <= sizeof state.nodes, "not a state's key");
        state.length = static_cast<int>(key.size() / sizeof(uint32_t));
        std::memcpy(state.nodes, key.data(), key.size());
      });

  nb::class_<TextScores>(m, "TextScores")
      .def("totals", [](const TextScores& scores) {
        const TextTotals t = scores.totals();
        return std::tuple(t.known_prob, t.unknown_prob, t.sentences, t.tokens, t.unknown, t.impossible);
      })
      .def("sentence_probs", [](const TextScores& scores) {
        std::vector<double> probs;
        for (Range sentence : scores.sentences) probs.push_back(scores.sentence_prob(sentence));
        return probs;
      })
      .def("by_word", [](const TextScores& scores) {
        std::vector<std::vector<std::tuple<float, int, bool>>> all;
        for (Range sentence : scores.sentences) {
          all.emplace_back();
          for (uint32_t i = sentence.begin; i < sentence.end; ++i) {
            all.back().emplace_back(scores.scores[i].prob, scores.scores[i].length, scores.words[i] == kUnknown);
          }
        }
        return all;
      })
      .def("words", [](const TextScores& scores) { return to_bytes(scores.words); })
      .def("scores", [](const TextScores& scores) { return to_bytes(scores.scores); });

  nb::class_<MappedModel>(m, "Model")
      .def("__init__", [](MappedModel* self, nb::handle words, nb::list levels, bool compact, bool suffix_closed) {
        MappedModel mapped;
        std::vector<std::string_view> bytes;
        for (nb::handle level : levels) bytes.push_back(mapped.buffers.emplace_back(level).bytes());
        mapped.model = Model::view(std::make_shared<Vocabulary>(Buffer(words).bytes()), bytes,
                                   compact ? Model::Layout::compact : Model::Layout::flat, suffix_closed);
        new (self) MappedModel{std::move(mapped.buffers), std::move(mapped.model)};
      })
      .def("sizes", [](const MappedModel& model) {
        std::vector<uint32_t> sizes;
        for (int level = 0; level < model->order(); ++level) sizes.push_back(model->size(level));
        return sizes;
      })
      .def("word_id", [](const MappedModel& model, nb::bytes word) { return model->vocabulary().id(view(word)); })
      .def("step", [](const MappedModel& model, const State& before, WordId word, State& after) {
        model.check_word(word);
        const Scored scored = model->step(before, word, after);
        return std::pair(scored.prob, scored.length);
      })
      .def("distribution", [](const MappedModel& model, const State& state) {
        return to_bytes(unlocked([&] { return model->distribution(state); }));
      })
      .def("score_lines", [](const MappedModel& model, nb::bytes text, bool begin, bool end, bool skip_markers) {
        return unlocked([&] {
          TextScores scores;
          scores.score_lines(*model.model, view(text), {begin, end, skip_markers});
          return scores;
        });
      })
      .def("unpack", [](const MappedModel& model) { return unlocked([&] { return Tables::copy_of(*model.model); }); })
      .def("format_arpa", [](const MappedModel& model, int level, uint32_t begin, uint32_t end) {
        model.check_level(level);
        end = std::min(end, model->size(level));
        return to_bytes(unlocked([&] { return format_arpa(*model.model, level, {std::min(begin, end), end}); }));
      })
      .def("write_compact", [](const MappedModel& model, int level, int prob_bits, int backoff_bits, nb::callable emit) {
        model.check_level(level);
        require(std::min(prob_bits, backoff_bits) >= 2 && std::max(prob_bits, backoff_bits) <= 16, "2 to 16 bits");
        write_compact_level(*model.model, level, prob_bits, backoff_bits,
                            [&](std::string_view piece) { emit(to_bytes(piece)); });
      });
}

// The calls that must cost no more than KenLM's, so they take Python's objects as they are.
struct Scorer {
  nb::object owner;
  const Model* model;
  bool skip_markers;

  static std::string_view text_of(nb::handle text) {
    std::string_view utf8;
    if (PyBytes_Check(text.ptr())) return view(nb::borrow<nb::bytes>(text));
    if (nb::try_cast(text, utf8)) return utf8;
    if (PyUnicode_Check(text.ptr())) throw InputError("the text holds a lone surrogate");
    throw nb::type_error("expected str or bytes");
  }

  double score(std::string_view sentence, nb::handle bos, nb::handle eos) const {
    static TextScores scores;  // the GIL guards it
    const Framing framing{PyObject_IsTrue(bos.ptr()) > 0, PyObject_IsTrue(eos.ptr()) > 0, skip_markers};
    scores.score_sentence(*model, sentence, framing);
    return scores.sentence_prob(scores.sentences[0]);
  }
};

void bind_scorer(nb::module_& m) {
  nb::class_<Scorer>(m, "Scorer")
      .def("__init__", [](Scorer* self, nb::object model, bool skip_markers) {
        new (self) Scorer{model, nb::cast<const MappedModel&>(model).model.get(), skip_markers};
      })
      .def("score", [](const Scorer& scorer, nb::handle sentence, nb::handle bos, nb::handle eos) {
        return scorer.score(Scorer::text_of(sentence), bos, eos);
      }, "sentence"_a, "bos"_a = true, "eos"_a = true)
      // Unnamed arguments get nanobind's quicker dispatch.
      .def("_score_str", [](const Scorer& scorer, const nb::str& sentence, nb::handle bos, nb::handle eos) {
        constexpr std::string_view kBom = "\xEF\xBB\xBF";
        std::string_view text = Scorer::text_of(sentence);
        if (text.substr(0, kBom.size()) == kBom) text.remove_prefix(kBom.size());
        return scorer.score(text, bos, eos);
      })
      .def("BaseScore", [](const Scorer& scorer, const State& before, nb::handle word, State& after) {
        return scorer.model->step(before, scorer.model->vocabulary().id(Scorer::text_of(word)), after).prob;
      }, "in_state"_a, "word"_a, "out_state"_a)
      .def("__contains__", [](const Scorer& scorer, nb::handle word) {
        return scorer.model->vocabulary().id(Scorer::text_of(word)) != kUnknown;
      });
}

struct ImportanceArrays {
  ImportanceArrays(const MappedModel& model, nb::list arrays) {
    require(arrays.size() == size_t(model->order()), "one array for each level");
    for (nb::handle array : arrays) {
      const Buffer& buffer = buffers.emplace_back(array, PyBUF_WRITABLE);
      require(buffer.size<float>() == model->size(static_cast<int>(levels.size())), "one float for each n-gram");
      levels.push_back(buffer.data<float>());
    }
  }

  std::deque<Buffer> buffers;
  Importance levels;
};

void bind_editing(nb::module_& m) {
  nb::class_<Tables>(m, "Tables")
      .def("words", [](const Tables& tables) { return to_bytes(tables.vocabulary->text(tables.vocabulary->size())); })
      .def("sizes", [](const Tables& tables) {
        std::vector<size_t> sizes;
        for (const auto& level : tables.levels) sizes.push_back(level.size() - 1);
        return sizes;
      })
      .def("write", &Tables::write, nb::call_guard<nb::gil_scoped_release>());
  nb::class_<ArpaReader>(m, "ArpaReader")
      .def(nb::init<>())
      .def("feed", [](ArpaReader& reader, nb::bytes text) { unlocked([&] { reader.feed(view(text)); }); })
      .def("finish", &ArpaReader::finish, nb::call_guard<nb::gil_scoped_release>());
  m.def("mix", [](const std::vector<const MappedModel*>& mapped, const std::vector<double>& weights, int threads) {
    std::vector<const Model*> models;
    for (const MappedModel* model : mapped) models.push_back(model->model.get());
    return unlocked([&] { return mix(models, weights, threads); });
  });
  m.def("measure_entropy", [](const MappedModel& model, nb::list arrays, int threads) {
    const ImportanceArrays importance(model, arrays);
    unlocked([&] { measure_entropy(*model.model, importance.levels, threads); });
  });
  m.def("protect_parts", [](const MappedModel& model, nb::list arrays, int threads) {
    const ImportanceArrays importance(model, arrays);
    unlocked([&] { protect_parts(*model.model, importance.levels, threads); });
  });
  m.def("keep_above", [](const MappedModel& model, nb::list arrays, float threshold, int threads) {
    const ImportanceArrays importance(model, arrays);
    return unlocked([&] { return keep_above(*model.model, importance.levels, threshold, threads); });
  });
}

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
    return unlocked([&] {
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
  nb::class_<Restorer>(m, "Restorer")
      .def("__init__", [](Restorer* self, const MappedModel& model, nb::handle case_shares, nb::handle english,
                          std::array<float, 6> weights, nb::bytes phrases, nb::object network) {
        MarkScorer scorer = [network](const std::string& keys) {
          const nb::gil_scoped_acquire acquire;
          const Buffer scores(network(to_bytes(keys)));
          return std::vector<float>(scores.data<float>(), scores.data<float>() + scores.size<float>());
        };
        new (self) Restorer(*model.model, {Buffer(case_shares).bytes(), Buffer(english).bytes()},
                            {weights[0], weights[1], weights[2], weights[3], weights[4], weights[5]}, view(phrases),
                            network.is_none() ? nullptr : std::move(scorer));
      }, "model"_a, "case_shares"_a, "english"_a, "weights"_a, "phrases"_a, "network"_a.none(), nb::keep_alive<1, 2>())
      .def("restore", [](const Restorer& restorer, nb::bytes text, const SearchOptions& search) {
        return to_bytes(unlocked([&] { return restorer.restore(view(text), search); }));
      })
      .def("analyse", [](const Restorer& restorer, nb::bytes text, const SearchOptions& search, size_t count) {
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

// A segmenter with the buffers that it reads.
struct MappedSegmenter {
  MappedSegmenter(nb::handle starts, nb::handle entries, nb::handle weights, nb::bytes words, MarkRestorer restore)
      : starts(starts), entries(entries), weights(weights),
        segmenter({this->starts.bytes(), this->entries.bytes()}, WeightTable(this->weights.bytes()), view(words),
                  std::move(restore)) {}

  Buffer starts, entries, weights;
  Segmenter segmenter;
};

// Takes the GIL only for the first sentence: each wait for it could cost milliseconds.
MarkRestorer lazy_restorer(nb::callable open) {
  struct Opened {
    std::atomic<bool> ready{false};
    std::pair<const Restorer*, SearchOptions> restorer;
  };
  return [open, opened = std::make_shared<Opened>()](std::string_view sentence) {
    if (!opened->ready) {
      const nb::gil_scoped_acquire acquire;
      const auto restorer = nb::cast<decltype(Opened::restorer)>(open());
      if (!opened->ready) opened->restorer = restorer;  // `open` may have let another thread in
      opened->ready = true;
    }
    return opened->restorer.first->restore(sentence, opened->restorer.second);
  };
}

// Named tuples of (text, start, end). Making them in Python would take longer than finding the words.
nb::list make_words(nb::handle type, nb::str text, const std::vector<Extent>& extents) {
  static const auto new_tuple = reinterpret_cast<newfunc>(PyType_GetSlot(&PyTuple_Type, Py_tp_new));
  nb::list words;
  for (const auto [start, end] : extents) {
    const nb::object part = nb::steal(PyUnicode_Substring(text.ptr(), start, end));
    if (!part) throw nb::python_error();
    const nb::tuple arguments = nb::make_tuple(nb::make_tuple(part, start, end));
    const nb::object word = nb::steal(new_tuple(reinterpret_cast<PyTypeObject*>(type.ptr()), arguments.ptr(), nullptr));
    if (!word) throw nb::python_error();
    PyObject_GC_UnTrack(word.ptr());  // it can be in no cycle, and the collector would visit millions
    words.append(word);
  }
  return words;
}

void bind_segmenter(nb::module_& m) {
  nb::class_<MappedSegmenter>(m, "Segmenter")
      .def("__init__", [](MappedSegmenter* self, nb::handle starts, nb::handle entries, nb::handle weights,
                          nb::bytes words, nb::callable open_restorer) {
        new (self) MappedSegmenter(starts, entries, weights, words, lazy_restorer(open_restorer));
      })
      .def("words", [](const MappedSegmenter& mapped, const std::vector<nb::str>& texts,
                       const std::vector<nb::bytes>& encoded, nb::type_object word_type) {
        require(texts.size() == encoded.size(), "each text comes with its bytes");
        require(PyType_IsSubtype(reinterpret_cast<PyTypeObject*>(word_type.ptr()), &PyTuple_Type), "a kind of tuple");
        std::vector<std::vector<Extent>> extents;
        unlocked([&] {
          for (const nb::bytes& text : encoded) extents.push_back(mapped.segmenter.words(view(text)));
        });
        nb::list results;
        for (size_t i = 0; i < texts.size(); ++i) results.append(make_words(word_type, texts[i], extents[i]));
        return results;
      })
      .def("join", [](const MappedSegmenter& mapped, const std::vector<nb::bytes>& texts, nb::bytes joiner, bool separate) {
        std::vector<std::string> joined;
        unlocked([&] {
          for (const nb::bytes& text : texts) joined.push_back(mapped.segmenter.join(view(text), view(joiner), separate));
        });
        nb::list results;
        for (const std::string& text : joined) results.append(to_bytes(text));
        return results;
      });
  m.def("run_keys", [](nb::bytes text) { return to_bytes(unlocked([&] { return run_keys(view(text)); })); });
  nb::class_<SegmenterTrainer>(m, "SegmenterTrainer")
      .def("__init__", [](SegmenterTrainer* self, const MappedSegmenter& base, float trust) {
        new (self) SegmenterTrainer(base.segmenter, trust);
      }, nb::keep_alive<1, 2>())
      .def("learn", [](SegmenterTrainer& trainer, const MappedSegmenter& reader, nb::bytes text, float rate, float dropout) {
        require(dropout >= 0 && dropout < 1, "dropout is a probability");
        unlocked([&] { trainer.learn(reader.segmenter, view(text), rate, dropout); });
      })
      .def("packed", [](const SegmenterTrainer& trainer) { return to_bytes(trainer.packed()); });
}

void translate(const std::exception_ptr& error, void*) {
  try {
    std::rethrow_exception(error);
  } catch (const InputError& e) {
    PyErr_SetString(nb::module_::import_("chuviet.errors").attr("InputError").ptr(), e.what());
  } catch (const std::system_error& e) {
    errno = e.code().value();
    PyErr_SetFromErrno(PyExc_OSError);
  }
}

}  // namespace
}  // namespace chuviet

NB_MODULE(_native, m) {
  using namespace chuviet;
  nb::set_leak_warnings(false);  // cached models rightly live until the interpreter ends
  nb::register_exception_translator(translate);
  poll_interrupt = [] {
    const nb::gil_scoped_acquire acquire;
    if (PyErr_CheckSignals()) throw nb::python_error();
  };
  for (auto bind : {bind_text, bind_training, bind_model, bind_scorer, bind_editing, bind_search, bind_restorer,
                    bind_segmenter}) {
    bind(m);
  }
}
