#pragma once

// The access registers that `ib reg` knows by name. Names of fields are those of mstflint's register database.

#include <vector>

#include "wire/layout.h"

namespace ibsh::access {

struct RegisterField {
  enum class Role { index, setting, reading, text };

  std::string name;
  wire::BitSpan bits;
  Role role = Role::reading;

  /// "0x4.16:8": the dword's offset, the field's lowest bit in it, and its width. A longer field has its first dword.
  std::string place() const;
};

struct Register {
  std::string name;
  std::uint16_t id = 0;
  std::size_t size = 0;  ///< 0 if it is not known
  std::string_view summary;
  std::vector<RegisterField> fields;

  /// By name; or by place, in which case it has the role `otherwise`. A bare offset is a whole dword.
  RegisterField field(std::string_view word, RegisterField::Role otherwise) const;
};

const std::vector<Register>& known_registers();
/// By name, in any letter case, or by number.
Register find_register(std::string_view word);

/// Whether reading with this request would clear something in the device.
bool clears_on_reading(std::uint16_t id, std::span<const std::uint8_t> request);

/// What a write may cut off, for a register that does what a guarded command does.
std::optional<std::string_view> harm_of_writing(std::uint16_t id);

}  // namespace ibsh::access
