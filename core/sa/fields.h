#pragma once

// The SA's records as `ib sa` names, shows and reads their fields.

#include "attributes/field.h"
#include "wire/sa.h"

namespace ibsh::sa {

struct RecordField {
  enum class Kind {
    code,   ///< its codec reads it
    lid,    ///< also given as a target
    gid,    ///< the same
    text,   ///< 64 bytes
    shown,  ///< no query can give it
    secret,
  };
  using Show = std::function<Value(std::span<const std::uint8_t> record)>;

  std::string_view name;
  wire::BitSpan bits;
  Kind kind;
  Show show;
  attributes::Codec codec;
  std::string_view port_field;  ///< where the /PORT of a switch goes, if it is given with this LID
  /// The bits of a code that a record must have as they were given; none if it only tells the SA what is wanted.
  std::uint64_t compared = ~std::uint64_t{0};
};

struct RecordView {
  std::string_view name;
  std::vector<std::string_view> aliases;
  const wire::RecordType* type;
  std::vector<RecordField> fields;
  std::vector<std::string_view> brief;  ///< the columns of a table of several records, if not all

  const RecordField* find_field(std::string_view field) const;
  /// Those that a query can give.
  std::vector<std::string> field_names() const;
  Record show(std::span<const std::uint8_t> record, bool shows_keys) const;
};

std::vector<std::string> record_names();
/// By name, by saquery's abbreviation or by the specification's name, in any letter case; null if there is none.
const RecordView* find_record(std::string_view name);

}  // namespace ibsh::sa
