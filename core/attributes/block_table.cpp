#include "attributes/block_table.h"

#include "base/text.h"

namespace ibsh::attributes {

BlockTable::BlockTable(const mgmt::SmpClient& smp, Shape shape) : smp_(smp), shape_(std::move(shape)) {
  std::vector<std::uint32_t> modifiers;
  for (unsigned block = 0; block * shape_.entries_per_block < shape_.size; ++block)
    modifiers.push_back(shape_.modifier(block));
  wanted_ = current_ = smp.get_blocks(shape_.attribute_id, modifiers);
}

void BlockTable::write() {
  const engine::Engine::Uninterrupted whole_table(smp_.engine());
  std::size_t written = 0;
  for (std::size_t block = 0; block < wanted_.size(); ++block) {
    if (wanted_[block].data == current_[block].data) continue;
    try {
      write_block(block);
    } catch (const Error& error) {
      if (written == 0) throw;
      fail(error.kind(), "{}; the table is half changed: {} had been written", error.what(), counted(written, "block"));
    }
    ++written;
  }
}

void BlockTable::write_block(std::size_t block) {
  current_[block].data = smp_.set_block(shape_.attribute_id, wanted_[block]);
  if (!first_difference(block)) return;
  // It may be the reply that is wrong, and to stop here would leave the table half changed.
  current_[block] = smp_.get_blocks(shape_.attribute_id, {&wanted_[block].modifier, 1}).front();
  if (const auto index = first_difference(block)) {
    fail(ErrorKind::not_applied, "{} acknowledged the change, but entry {} of its {} reads {:#x}, not {:#x}",
         smp_.label(), *index, wire::smp_attribute_name(shape_.attribute_id), bits_of(*index).get(current_[block].data),
         (*this)[*index]);
  }
}

std::optional<std::size_t> BlockTable::first_difference(std::size_t block) const {
  const std::size_t first = block * shape_.entries_per_block;
  for (std::size_t index = first; index < std::min(size(), first + shape_.entries_per_block); ++index) {
    if (bits_of(index).get(current_[block].data) != (*this)[index]) return index;
  }
  return std::nullopt;
}

std::vector<std::uint64_t> parse_entries(const Change& change, std::size_t most, const EntryParser& parse) {
  const auto items = split_list(change.value);
  if (items.size() > most)
    fail(ErrorKind::value, "{}: {} entries are given, but there is room for {}", printable(change.field), items.size(),
         most);
  std::vector<std::uint64_t> entries;
  entries.reserve(items.size());
  for (const std::string_view item : items) {
    entries.push_back(
        within(fmt::format("{}, index {}", printable(change.field), entries.size()), [&] { return parse(item); }));
  }
  return entries;
}

void apply_changes(const AttributeCall& call, BlockTable& table, std::size_t first, std::size_t count,
                   std::optional<std::uint64_t> filler, const EntryParser& parse) {
  for (const Change& change : call.changes) {
    if (const auto index = try_parse_number(change.field)) {
      if (*index >= count)
        fail(ErrorKind::value, "there is no entry {}: the table has {}, numbered from 0", *index, count);
      table.set(first + *index, within(fmt::format("index {}", *index), [&] { return parse(change.value); }));
      continue;
    }
    if (change.field != call.attribute.settable.front()) fail_unknown_field(call.attribute, change);
    auto entries = parse_entries(change, count, parse);
    if (entries.size() < count && !filler) {
      fail(ErrorKind::value, "{}: {} entries are given, but it takes all {}; for single ones, give INDEX VALUE",
           change.field, entries.size(), count);
    }
    entries.resize(count, filler.value_or(0));
    for (std::size_t index = 0; index < count; ++index) table.set(first + index, entries[index]);
  }
}

}  // namespace ibsh::attributes
