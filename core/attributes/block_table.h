#pragma once

#include "attributes/attribute.h"

namespace ibsh::attributes {

/// A table of equal entries that a device keeps in several SMP blocks. Only blocks that change are written.
class BlockTable {
 public:
  struct Shape {
    std::uint16_t attribute_id;
    unsigned entry_bits;
    std::size_t entries_per_block;
    std::size_t size;
    std::function<std::uint32_t(unsigned block)> modifier;
  };

  /// Reads it.
  BlockTable(const mgmt::SmpClient& smp, Shape shape);

  std::size_t size() const { return shape_.size; }
  std::uint64_t operator[](std::size_t index) const {
    return bits_of(index).get(wanted_[index / shape_.entries_per_block].data);
  }
  void set(std::size_t index, std::uint64_t value) {
    bits_of(index).set(wanted_[index / shape_.entries_per_block].data, value);
  }

  /// Writes what `set` has changed. Fails, saying how far it got, unless the device takes it all.
  void write();

 private:
  wire::BitSpan bits_of(std::size_t index) const {
    return {static_cast<unsigned>(index % shape_.entries_per_block) * shape_.entry_bits, shape_.entry_bits};
  }
  void write_block(std::size_t block);
  std::optional<std::size_t> first_difference(std::size_t block) const;

  const mgmt::SmpClient& smp_;
  Shape shape_;
  std::vector<mgmt::SmpClient::Block> current_;
  std::vector<mgmt::SmpClient::Block> wanted_;
};

using EntryParser = std::function<std::uint64_t(std::string_view)>;

/// Parses a list of at most `most` entries. A failure names the entry's index.
std::vector<std::uint64_t> parse_entries(const Change& change, std::size_t most, const EntryParser& parse);

/// Applies `LIST_FIELD LIST`, where a short list is followed by `filler`, and `INDEX VALUE`, to entries `first` to
/// `first + count` of the table.
void apply_changes(const AttributeCall& call, BlockTable& table, std::size_t first, std::size_t count,
                   std::optional<std::uint64_t> filler, const EntryParser& parse);

}  // namespace ibsh::attributes
