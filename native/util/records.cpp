#include "util/records.h"

#include "util/parallel.h"

namespace chuviet {
namespace {

template <int Width>
struct Record {
  uint64_t cells[Width];

  // Without branches: on shuffled keys the processor would guess half of them wrong.
  bool operator<(const Record& other) const {
    bool less = cells[Width - 1] < other.cells[Width - 1];
    for (int i = Width - 2; i >= 0; --i) {
      less = (cells[i] < other.cells[i]) | ((cells[i] == other.cells[i]) & less);
    }
    return less;
  }
};

// Lomuto's scheme with an unconditional swap.
template <class T, class Test>
T* partition(T* begin, T* end, Test goes_left) {
  for (T* at = begin; at < end; ++at) {
    const T value = *at;
    *at = *begin;
    *begin = value;
    begin += goes_left(value);
  }
  return begin;
}

template <class T>
T median(const T& a, const T& b, const T& c) {
  return std::max(std::min(a, b), std::min(std::max(a, b), c));
}

template <class T>
void quicksort(T* begin, T* end, int depth_left) {
  while (end - begin > 12) {
    if (!depth_left--) return std::sort(begin, end);
    const size_t size = end - begin;
    if (size > 1 << 20) checkpoint();
    const T pivot = median(begin[size / 4], begin[size / 2], begin[size - size / 4]);
    T* middle = partition(begin, end, [&](const T& value) { return value < pivot; });
    if (middle == begin) {
      begin = partition(begin, end, [&](const T& value) { return !(pivot < value); });
    } else {
      quicksort(begin, middle, depth_left);
      begin = middle;
    }
  }
  for (T* at = begin; at < end; ++at) {
    const T value = *at;
    T* hole = at;
    for (; hole > begin && value < hole[-1]; --hole) *hole = hole[-1];
    *hole = value;
  }
}

template <int Width>
void sort_as(uint64_t* cells, size_t count) {
  auto* records = reinterpret_cast<Record<Width>*>(cells);
  quicksort(records, records + count, 3 * bit_width(count));
}

}  // namespace

void sort_records(uint64_t* records, size_t count, int width) {
  if (width == 1) return sort_as<1>(records, count);
  if (width == 2) return sort_as<2>(records, count);
  if (width == 3) return sort_as<3>(records, count);
  if (width == 4) return sort_as<4>(records, count);
  const std::vector<uint64_t> unsorted(records, records + count * width);
  std::vector<const uint64_t*> order(count);
  for (size_t i = 0; i < count; ++i) order[i] = &unsorted[i * width];
  std::sort(order.begin(), order.end(), [&](auto left, auto right) { return record_less(left, right, width); });
  for (const uint64_t* record : order) records = std::copy_n(record, width, records);
}

}  // namespace chuviet
