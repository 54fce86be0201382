#include "util/watch.h"

#ifndef _WIN32
#include <signal.h>
#include <sys/mman.h>
#endif

namespace chuviet {

// Reused and never freed, so that a signal handler can walk the list. The GIL orders its writers.
struct Watch::Region {
  std::atomic<const char*> begin;
  std::atomic<size_t> size;
  Region* next;
};

namespace {

std::atomic<Watch::Region*> regions{nullptr};

#ifdef _WIN32
void catch_bus_errors() {}  // Windows lets nobody shorten a mapped file
#else
struct sigaction earlier_action;

void on_bus_error(int number, siginfo_t* info, void* context) {
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  for (const Watch::Region* region = regions; region; region = region->next) {
    char* begin = const_cast<char*>(region->begin.load());
    const size_t size = region->size;
    if (!begin || address - reinterpret_cast<uintptr_t>(begin) >= size) continue;
    if (mmap(begin, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) return;
  }
  if (earlier_action.sa_flags & SA_SIGINFO) return earlier_action.sa_sigaction(number, info, context);
  sigaction(SIGBUS, &earlier_action, nullptr);
  raise(SIGBUS);
}

void catch_bus_errors() {
  struct sigaction action {};
  action.sa_sigaction = on_bus_error;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  sigaction(SIGBUS, &action, &earlier_action);
}
#endif

Watch::Region* free_region() {
  if (!regions) catch_bus_errors();
  for (Watch::Region* region = regions; region; region = region->next) {
    if (!region->begin) return region;
  }
  return regions = new Watch::Region{{nullptr}, {0}, regions};
}

}  // namespace

Watch::Watch(std::string_view mapping, size_t checksum_offset, uint64_t checksum, std::string complaint)
    : stored_(reinterpret_cast<const uint64_t*>(mapping.data() + checksum_offset)), checksum_(checksum),
      complaint_(std::move(complaint)), region_(free_region()) {
  region_->size = mapping.size();
  region_->begin = mapping.data();
}

Watch::~Watch() { region_->begin = nullptr; }

void Watch::fail() const {
  changed_ = true;
  throw ChangedError(complaint_);
}

}  // namespace chuviet
