// Byte streams, written once and read in order, that move to a temporary file past a memory budget.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "util/bits.h"

namespace chuviet {

struct Chunk {
  char* data = nullptr;  // null if the bytes are in the file
  uint32_t slot = 0;
  uint32_t size = 0;
};

using Stream = std::vector<Chunk>;

// Owns every chunk. Thread-safe.
class Spool {
 public:
  Spool(int file, size_t chunk_bytes, size_t budget) : file_(file), chunk_bytes_(chunk_bytes), budget_(budget) {}
  Spool(const Spool&) = delete;
  ~Spool();

  size_t chunk_bytes() const { return chunk_bytes_; }
  uint64_t spilled_bytes() const { return uint64_t{slots_} * chunk_bytes_; }

  char* take_buffer();
  void return_buffer(char* buffer);
  // Takes over a filled buffer.
  Chunk keep(char* buffer, size_t size);
  void fetch(const Chunk& chunk, char* buffer) const;
  void drop(const Chunk& chunk);

 private:
  int file_;
  size_t chunk_bytes_, budget_;
  std::mutex mutex_;
  std::vector<char*> slabs_, free_buffers_;
  std::vector<uint32_t> free_slots_;
  size_t kept_bytes_ = 0;
  uint32_t slots_ = 0;
};

// No item straddles two chunks, and each chunk ends with slack for a whole 8-byte load or store.
class StreamWriter {
 public:
  StreamWriter() = default;
  StreamWriter(Spool& spool, Stream& stream) : spool_(&spool), stream_(&stream) {}

  char* append(size_t size) {
    if (size_t(end_ - at_) < size) next_chunk();
    at_ += size;
    return at_ - size;
  }

  // The low `size` bytes of `value`.
  void put_bytes(uint64_t value, size_t size) { store(append(size), value); }
  void put_float(float value) { store(append(4), value); }
  void put_number(uint64_t value) {
    for (; value >= 0x80; value >>= 7) *append(1) = static_cast<char>(value | 0x80);
    *append(1) = static_cast<char>(value);
  }

  // Must be called before the stream is read.
  void close();

 private:
  void next_chunk();

  Spool* spool_ = nullptr;
  Stream* stream_ = nullptr;
  char *begin_ = nullptr, *at_ = nullptr, *end_ = nullptr;
};

class StreamReader {
 public:
  // With `consume`, chunks are given back as they are read, and the stream ends up empty.
  StreamReader(Spool& spool, Stream& stream, bool consume = true)
      : spool_(spool), stream_(stream), consume_(consume) {}
  StreamReader(const StreamReader&) = delete;
  ~StreamReader();

  bool done() const { return at_ == end_ && next_ == stream_.size(); }

  const char* take(size_t size) {
    if (at_ == end_) next_chunk();
    at_ += size;
    return at_ - size;
  }

  // `size` is at most 7.
  uint64_t get_bytes(size_t size) { return load<uint64_t>(take(size)) & low_mask(static_cast<int>(size) * 8); }
  float get_float() { return load<float>(take(4)); }
  uint64_t get_number() {
    uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<uint8_t>(*take(1));
      value |= uint64_t{byte & 0x7Fu} << shift;
      if (byte < 0x80) return value;
    }
  }

 private:
  void next_chunk();

  Spool& spool_;
  Stream& stream_;
  bool consume_;
  size_t next_ = 0;
  char* buffer_ = nullptr;
  const char *at_ = nullptr, *end_ = nullptr;
};

}  // namespace chuviet
