// The module chuviet._native. src/chuviet/_native.pyi describes it.
#include <system_error>

#include "bindings/common.h"
#include "util/error.h"
#include "util/parallel.h"
#include "util/utf8.h"

namespace chuviet {
namespace {

void translate(const std::exception_ptr& error, void*) {
  try {
    std::rethrow_exception(error);
  } catch (const InputError& e) {
    PyErr_SetString(nb::module_::import_("chuviet.errors").attr("InputError").ptr(), e.what());
  } catch (const ChangedError& e) {
    PyErr_SetString(nb::module_::import_("chuviet.errors").attr("ModelChangedError").ptr(), e.what());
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
  m.def("utf8_length", [](nb::bytes text) { return utf8_length(view(text)); });
  m.def("count_line_feeds", [](nb::bytes text) { return count_line_feeds(view(text)); });
  for (auto bind : {bind_text, bind_training, bind_model, bind_kenlm, bind_scorer, bind_editing, bind_arpa,
                    bind_search, bind_restorer, bind_network_tables, bind_topics, bind_repairer,
                    bind_segmenter, bind_invisible}) {
    bind(m);
  }
}
