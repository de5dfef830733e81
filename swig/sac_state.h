#pragma once

#include <map>
#include <optional>

#include "base/value.h"
#include "transport/local_port.h"

namespace ibsh::tcl {

/// The class of a record or of the struct that it embeds, and what its handles start with.
struct HandleKind {
  HandleKind(const char* name, const char* start, std::size_t place = 0)
      : class_name(name), prefix(start), offset(place) {}
  const char* class_name;
  const char* prefix;
  std::size_t offset;
};

struct RecordClass {
  HandleKind whole;
  std::size_t size;
  std::optional<HandleKind> part;
};

struct SacState {
  std::map<std::uint16_t, RecordClass> classes;  ///< by attribute
  std::optional<transport::LocalPort> port;      ///< with the LID at which the SM was last found
  Record last_status;
};

}  // namespace ibsh::tcl
