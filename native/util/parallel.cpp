#include "util/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <vector>

namespace chuviet {
namespace {

struct Stopped {};
thread_local const std::atomic<bool>* stop_flag = nullptr;

}  // namespace

void (*poll_interrupt)() = [] {};

void checkpoint() {
  if (!stop_flag) poll_interrupt();
  else if (stop_flag->load(std::memory_order_relaxed)) throw Stopped{};
}

void parallel_for(size_t count, int threads, const std::function<void(size_t, int)>& task) {
  std::atomic<size_t> next{0};
  std::atomic<bool> stop{false};
  const auto work = [&](int worker) {
    stop_flag = &stop;
    try {
      for (size_t index; !stop && (index = next++) < count;) task(index, worker);
    } catch (const Stopped&) {
    } catch (...) {
      stop = true;
      throw;
    }
  };
  std::vector<std::future<void>> workers;  // their destructors wait
  try {
    for (size_t worker = 0; worker < std::min<size_t>(std::max(threads, 1), count); ++worker) {
      workers.push_back(std::async(std::launch::async, work, static_cast<int>(worker)));
    }
    for (auto& worker : workers) {
      while (worker.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) poll_interrupt();
      worker.get();
    }
  } catch (...) {
    stop = true;
    throw;
  }
}

}  // namespace chuviet
