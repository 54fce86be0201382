#include "train/spool.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <sys/mman.h>
#endif

#include <new>
#include <stdexcept>

#include "util/file.h"
#include "util/parallel.h"

namespace chuviet {
namespace {

constexpr size_t kSlabBytes = 4 << 20, kSlack = 8;

// Mapped, not allocated, so that the memory really goes back to the system afterwards.
#ifdef _WIN32
void* map_slab() { return VirtualAlloc(nullptr, kSlabBytes, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE); }
void unmap_slab(void* slab) { VirtualFree(slab, 0, MEM_RELEASE); }
#else
void* map_slab() {
  void* slab = mmap(nullptr, kSlabBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return slab == MAP_FAILED ? nullptr : slab;
}
void unmap_slab(void* slab) { munmap(slab, kSlabBytes); }
#endif

}  // namespace

Spool::~Spool() {
  for (char* slab : slabs_) unmap_slab(slab);
}

char* Spool::take_buffer() {
  const std::lock_guard lock(mutex_);
  if (free_buffers_.empty()) {
    void* slab = map_slab();
    if (!slab) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    if (!slabs_.empty()) madvise(slab, kSlabBytes, MADV_HUGEPAGE);
#endif
    slabs_.push_back(static_cast<char*>(slab));
    for (size_t at = kSlabBytes; at; at -= chunk_bytes_) free_buffers_.push_back(slabs_.back() + at - chunk_bytes_);
  }
  char* buffer = free_buffers_.back();
  free_buffers_.pop_back();
  return buffer;
}

void Spool::return_buffer(char* buffer) {
  const std::lock_guard lock(mutex_);
  free_buffers_.push_back(buffer);
}

Chunk Spool::keep(char* buffer, size_t size) {
  Chunk chunk{nullptr, 0, static_cast<uint32_t>(size)};
  {
    const std::lock_guard lock(mutex_);
    if (kept_bytes_ + chunk_bytes_ <= budget_) {
      kept_bytes_ += chunk_bytes_;
      chunk.data = buffer;
      return chunk;
    }
    if (free_slots_.empty()) free_slots_.push_back(slots_++);
    chunk.slot = free_slots_.back();
    free_slots_.pop_back();
  }
  write_at(file_, uint64_t{chunk.slot} * chunk_bytes_, buffer, size);
  return_buffer(buffer);
  return chunk;
}

void Spool::fetch(const Chunk& chunk, char* buffer) const {
  read_at(file_, uint64_t{chunk.slot} * chunk_bytes_, buffer, chunk.size);
}

void Spool::drop(const Chunk& chunk) {
  const std::lock_guard lock(mutex_);
  if (chunk.data) {
    kept_bytes_ -= chunk_bytes_;
    free_buffers_.push_back(chunk.data);
  } else {
    free_slots_.push_back(chunk.slot);
  }
}

void StreamWriter::close() {
  if (begin_) stream_->push_back(spool_->keep(begin_, at_ - begin_));
  begin_ = at_ = end_ = nullptr;
}

void StreamWriter::next_chunk() {
  close();
  begin_ = at_ = spool_->take_buffer();
  end_ = begin_ + spool_->chunk_bytes() - kSlack;
}

StreamReader::~StreamReader() {
  if (buffer_) spool_.return_buffer(buffer_);
  if (!consume_) return;
  for (size_t i = next_ ? next_ - 1 : 0; i < stream_.size(); ++i) spool_.drop(stream_[i]);
  stream_ = Stream();
}

void StreamReader::next_chunk() {
  if (next_ == stream_.size()) throw std::logic_error("read past the end of a stream");
  checkpoint();
  if (consume_ && next_) spool_.drop(stream_[next_ - 1]);
  const Chunk& chunk = stream_[next_++];
  if (!chunk.data) {
    if (!buffer_) buffer_ = spool_.take_buffer();
    spool_.fetch(chunk, buffer_);
  }
  at_ = chunk.data ? chunk.data : buffer_;
  end_ = at_ + chunk.size;
}

}  // namespace chuviet
