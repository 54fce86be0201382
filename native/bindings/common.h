// What the bindings share. Each must see the same type casters, so they are all included here.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <deque>

#include "lm/model.h"
#include "util/watch.h"

namespace nb = nanobind;
using namespace nb::literals;

namespace chuviet {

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

inline std::string_view view(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }
inline nb::bytes to_bytes(std::string_view text) { return nb::bytes(text.data(), text.size()); }
template <class T>
nb::bytes to_bytes(const std::vector<T>& values) { return nb::bytes(values.data(), values.size() * sizeof(T)); }

template <class Job>
auto unlocked(Job job) {
  const nb::gil_scoped_release release;
  return job();
}

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

// A watch that keeps its mapping alive.
struct MappingWatch {
  MappingWatch(nb::handle mapping, size_t checksum_offset, uint64_t checksum, std::string complaint)
      : mapping(mapping), watch(this->mapping.bytes(), checksum_offset, checksum, std::move(complaint)) {}

  Buffer mapping;
  Watch watch;
};

// The buffers that a model reads.
struct Mapped {
  std::deque<Buffer> buffers;
  const Watch* watch = nullptr;  // null if nobody else can write the buffers

  void check_unchanged() const {
    if (watch) watch->check();
  }

  // Every job that reads the levels goes through here, so none gives what it read from another file.
  template <class Job>
  auto checked(Job job) const {
    check_unchanged();
    try {
      if constexpr (std::is_void_v<decltype(job())>) {
        job();
        check_unchanged();
      } else {
        auto result = job();
        check_unchanged();
        return result;
      }
    } catch (const std::exception&) {
      check_unchanged();
      throw;
    }
  }

  template <class Job>
  auto checked_unlocked(Job job) const {
    return unlocked([&] { return checked(job); });
  }
};

struct MappedModel : Mapped {
  std::unique_ptr<Model> model;

  const Model* operator->() const { return model.get(); }
  void check_level(int level) const { require(level >= 0 && level < model->order(), "no such level"); }
  void check_word(WordId word) const { require(word < model->size(0), "no such word"); }
};

void bind_text(nb::module_& m);
void bind_training(nb::module_& m);
void bind_model(nb::module_& m);
void bind_kenlm(nb::module_& m);
void bind_scorer(nb::module_& m);
void bind_editing(nb::module_& m);
void bind_arpa(nb::module_& m);
void bind_search(nb::module_& m);
void bind_restorer(nb::module_& m);
void bind_network_tables(nb::module_& m);
void bind_topics(nb::module_& m);
void bind_repairer(nb::module_& m);
void bind_segmenter(nb::module_& m);
void bind_invisible(nb::module_& m);

}  // namespace chuviet
