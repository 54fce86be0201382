// Positioned reads and writes on a descriptor that Python opened. Failures throw std::system_error.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "util/bits.h"

namespace chuviet {

void write_at(int file, uint64_t offset, const void* data, size_t size);
void read_at(int file, uint64_t offset, void* data, size_t size);

class FileWriter {
 public:
  FileWriter(int file, uint64_t offset) : file_(file), offset_(offset), buffer_(1 << 18) {}

  template <class T>
  void put(const T& value) {
    if (used_ + sizeof value > buffer_.size()) flush();
    store(&buffer_[used_], value);
    used_ += sizeof value;
  }

  void flush() {
    write_at(file_, offset_, buffer_.data(), used_);
    offset_ += used_;
    used_ = 0;
  }

 private:
  int file_;
  uint64_t offset_;
  std::vector<char> buffer_;
  size_t used_ = 0;
};

}  // namespace chuviet
