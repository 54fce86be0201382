#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include "text/sentences.h"
namespace nb = nanobind;
using namespace chuviet;
NB_MODULE(_native, m) {
  m.def("model_text", [](nb::bytes b, bool keep) { auto s = model_text({b.c_str(), b.size()}, keep); return nb::bytes(s.data(), s.size()); });
  m.def("is_syllable", [](std::string s) { Word w; return w.parse(s) && w.syllable().has_value(); });
  m.def("strip", [](std::string s) { return strip_marks(s); });
}
