#include "util/file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace chuviet {
namespace {

template <class Call, class Byte>
void transfer(Call call, int file, uint64_t offset, Byte* data, size_t size) {
  while (size) {
    const ssize_t done = call(file, data, std::min<size_t>(size, 1 << 30), offset);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) throw std::system_error(done ? errno : EIO, std::generic_category());
    data += done;
    offset += done;
    size -= done;
  }
}

}  // namespace

void write_at(int file, uint64_t offset, const void* data, size_t size) {
  transfer(pwrite, file, offset, static_cast<const char*>(data), size);
}

void read_at(int file, uint64_t offset, void* data, size_t size) {
  transfer(pread, file, offset, static_cast<char*>(data), size);
}

}  // namespace chuviet
