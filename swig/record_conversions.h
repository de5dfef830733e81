#pragma once

// The values that only sac* and cc* have, in ibis's formats.

#include "swig/tcl_values.h"
#include "wire/congestion.h"
#include "wire/smp_attributes.h"

namespace ibsh::tcl {

struct ComponentMask {
  std::uint64_t bits = 0;
};

void from_tcl(Tcl_Obj* object, ComponentMask& mask);

/// Pairs of index and port. It also takes a plain list of ports.
Tcl_Obj* to_tcl(const wire::LftBlock& block);
void from_tcl(Tcl_Obj* object, wire::LftBlock& block);

Tcl_Obj* to_tcl(const wire::VlArbBlock& block);
void from_tcl(Tcl_Obj* object, wire::VlArbBlock& block);

/// A list of entries that takes a row for each, and prints with its own option in front.
struct EntryFormat {
  struct Column {
    std::string_view option;  ///< empty if the entry is one number
    wire::BitSpan bits;
  };
  std::string_view option;
  std::string_view label;  ///< before each index
  std::size_t entry_size;
  std::vector<Column> columns;

  Tcl_Obj* print(std::span<const std::uint8_t> entries) const;
  void read(Tcl_Obj* object, std::span<std::uint8_t> entries) const;
};

EntryFormat format_of(const wire::SwitchLogEvent& /*entry*/);
EntryFormat format_of(const wire::CaLogEvent& /*entry*/);
EntryFormat format_of(const wire::PortCongestionEntry& /*entry*/);
EntryFormat format_of(const wire::CaCongestionEntry& /*entry*/);
EntryFormat format_of(const wire::ControlTableEntry& /*entry*/);

template <class Entry>
concept Formatted = requires(const Entry& entry) { format_of(entry); };

template <Formatted Entry, std::size_t Size>
Tcl_Obj* to_tcl(const std::array<Entry, Size>& entries) {
  return format_of(entries[0]).print(wire::bytes_of(entries));
}

template <Formatted Entry, std::size_t Size>
void from_tcl(Tcl_Obj* object, std::array<Entry, Size>& entries) {
  format_of(entries[0]).read(object, wire::writable_bytes_of(entries));
}

}  // namespace ibsh::tcl
