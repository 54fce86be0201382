// Long jobs on several threads, stoppable by Ctrl-C.
#pragma once

#include <cstddef>
#include <functional>

namespace chuviet {

// Set by the bindings. It throws if the user has asked to stop.
extern void (*poll_interrupt)();

// Runs task(index, worker) for each index below `count`, and rethrows the first failure. The
// calling thread only waits and polls for an interrupt.
void parallel_for(size_t count, int threads, const std::function<void(size_t, int)>& task);

// Long loops call this now and then. It throws once the job has failed or been interrupted.
void checkpoint();

}  // namespace chuviet
