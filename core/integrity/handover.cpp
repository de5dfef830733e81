#include "integrity/handover.h"

#include "base/text.h"

namespace ibsh::integrity {
namespace {

using Bytes = std::span<const std::uint8_t>;

void append(std::vector<std::uint8_t>& to, Bytes bytes) { to.insert(to.end(), bytes.begin(), bytes.end()); }

/// Visits each whole unit of `held` followed by `piece`, and leaves the rest in `held`.
void for_each_unit(std::vector<std::uint8_t>& held, Bytes piece, std::size_t unit,
                   const std::function<void(Bytes)>& visit) {
  if (!held.empty()) {
    const std::size_t taken = std::min(piece.size(), unit - held.size());
    append(held, piece.first(taken));
    piece = piece.subspan(taken);
    if (held.size() < unit) return;
    visit(held);
  }
  for (; piece.size() >= unit; piece = piece.subspan(unit)) visit(piece.first(unit));
  held.assign(piece.begin(), piece.end());
}

}  // namespace

BadBlock::BadBlock(std::uint64_t block_number, std::uint64_t data_offset, const Mismatch& found)
    : Error(ErrorKind::file,
            fmt::format("block {0}, at offset {1} of the data, has the {2} 0x{4:0{3}x} instead of 0x{5:0{3}x}",
                        block_number, data_offset, found.field, 2 * found.size, found.actual, found.expected)),
      block(block_number),
      offset(data_offset),
      mismatch(found) {}

void Handover::feed(Bytes piece) {
  out_.clear();
  if (from_.protection_size() == 0) {
    pass_on(piece);
  } else {
    for_each_unit(unchecked_, piece, from_.block_size + from_.protection_size(), [this](Bytes unit) {
      const Bytes block = unit.first(from_.block_size);
      const std::uint64_t number = data_size_ / block.size();
      if (const auto mismatch = from_.check(block, number, unit.subspan(block.size())))
        throw BadBlock(number, data_size_, *mismatch);
      pass_on(block);
    });
  }
  sink_(out_);
}

void Handover::pass_on(Bytes data) {
  data_size_ += data.size();
  if (to_.protection_size() == 0) return append(out_, data);
  for_each_unit(unprotected_, data, to_.block_size, [this](Bytes block) {
    append(out_, block);
    to_.protect(block, blocks_written_++, out_);
  });
}

void Handover::finish() const {
  if (!unchecked_.empty()) {
    fail(ErrorKind::file, "it ends {} into a block of {} + {}: it is cut short, or not in this domain",
         counted(unchecked_.size(), "byte"), from_.block_size, from_.protection_size());
  }
  if (!unprotected_.empty()) {
    fail(ErrorKind::file, "its {} of data are no whole number of blocks of {}", counted(data_size_, "byte"),
         to_.block_size);
  }
}

}  // namespace ibsh::integrity
