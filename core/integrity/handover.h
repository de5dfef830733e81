#pragma once

#include <functional>

#include "base/error.h"
#include "integrity/domain.h"

namespace ibsh::integrity {

/// The first block of a stream that fails its check.
class BadBlock : public Error {
 public:
  BadBlock(std::uint64_t block_number, std::uint64_t data_offset, const Mismatch& found);

  std::uint64_t block;
  std::uint64_t offset;  ///< of the block's start, counted in data alone
  Mismatch mismatch;
};

/// Reads a stream in one domain and writes it in another, which inserts, checks, strips or converts its protection.
/// It holds about one piece at a time, and passes on only data that has been checked.
class Handover {
 public:
  using Sink = std::function<void(std::span<const std::uint8_t>)>;

  Handover(const Domain& from, const Domain& to, Sink sink) : from_(from), to_(to), sink_(std::move(sink)) {}

  /// Takes a piece of any size. Fails with BadBlock.
  void feed(std::span<const std::uint8_t> piece);
  /// Fails if the stream ends within a block of either domain.
  void finish() const;

  std::uint64_t data_size() const { return data_size_; }

 private:
  void pass_on(std::span<const std::uint8_t> data);

  Domain from_;
  Domain to_;
  Sink sink_;
  std::vector<std::uint8_t> unchecked_;    ///< the start of an incoming block
  std::vector<std::uint8_t> unprotected_;  ///< the start of an outgoing one
  std::vector<std::uint8_t> out_;
  std::uint64_t data_size_ = 0;
  std::uint64_t blocks_written_ = 0;
};

}  // namespace ibsh::integrity
