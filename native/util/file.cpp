#include "util/file.h"

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#include <algorithm>
#include <cerrno>
#include <system_error>

namespace chuviet {
namespace {

#ifdef _WIN32
template <class Call, class Byte>
ptrdiff_t positioned(Call call, int file, Byte* data, size_t size, uint64_t offset) {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD done = 0;
  if (call(reinterpret_cast<HANDLE>(_get_osfhandle(file)), data, static_cast<DWORD>(size), &done, &place)) return done;
  errno = GetLastError() == ERROR_DISK_FULL ? ENOSPC : EIO;
  return -1;
}

const auto pread = [](auto... arguments) { return positioned(ReadFile, arguments...); };
const auto pwrite = [](auto... arguments) { return positioned(WriteFile, arguments...); };
#endif

template <class Call, class Byte>
void transfer(Call call, int file, uint64_t offset, Byte* data, size_t size) {
  while (size) {
    const ptrdiff_t done = call(file, data, std::min<size_t>(size, 1 << 30), offset);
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
