// Notices that a mapped model has been overwritten, at the cost of one read from memory.
#pragma once

#include <atomic>
#include <stdexcept>
#include <string>
#include <string_view>

namespace chuviet {

// Python raises it as ModelChangedError.
struct ChangedError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Whoever copies over a model empties the file, or writes the new header, before anything else. So a
// job read the right bytes if the header still has its checksum when the job ends. Reading an emptied
// file would kill the process with SIGBUS; a watched mapping turns to zeros instead.
class Watch {
 public:
  Watch(std::string_view mapping, size_t checksum_offset, uint64_t checksum, std::string complaint);
  Watch(const Watch&) = delete;
  ~Watch();

  void check() const {
    std::atomic_thread_fence(std::memory_order_acquire);
    if (*stored_ != checksum_ || changed_.load(std::memory_order_relaxed)) fail();
  }

  struct Region;

 private:
  [[noreturn]] void fail() const;

  const volatile uint64_t* stored_;
  uint64_t checksum_;
  std::string complaint_;
  Region* region_;
  mutable std::atomic<bool> changed_{false};  // for good, as caches may hold what was read meanwhile
};

}  // namespace chuviet
