#pragma once

#include "access/device.h"
#include "attributes/field.h"
#include "base/problem.h"

namespace ibsh::attributes {

using access::Device;

struct Attribute;

struct Change {
  std::string field;
  std::string value;
};

struct Options {
  bool is_forced = false;
  bool shows_keys = false;
  std::optional<std::string> in_port;   ///< of `sl2vl`, as typed
  std::optional<std::string> id;        ///< of `raw`, as typed
  std::optional<std::string> modifier;  ///< the same
};

/// An attribute as the device has it, decoded.
struct View {
  Value value;
  std::vector<Problem> problems;
  std::optional<Value> summary;  ///< the part that matters, if the whole would hide it
};

/// One `ib get` or `ib set`.
struct AttributeCall {
  const access::Context& context;
  const Attribute& attribute;
  const Device& device;
  Options options;
  std::vector<Change> changes;  ///< none for a get
};

/// An attribute, or a table of several blocks, as `get` and `set` present it.
struct Attribute {
  std::string_view name;
  std::vector<std::string_view> aliases;
  std::string_view summary;
  std::string_view details;
  std::string_view example;
  /// Reads it, makes the changes if there are any, and returns it as the device then has it.
  View (*access)(const AttributeCall&) = nullptr;
  std::vector<std::string> settable;  ///< the fields that `set` takes by name
  std::vector<Field> fields;          ///< of an attribute that is one block of fields
};

const std::vector<Attribute>& catalog();
std::vector<std::string> attribute_names();
/// By name or alias, in any letter case; null if there is none.
const Attribute* find_attribute(std::string_view name);

std::vector<Attribute> node_attributes();
std::vector<Attribute> port_attributes();
std::vector<Attribute> table_attributes();
std::vector<Attribute> congestion_attributes();

/// Fails unless the call's device is a switch.
void require_switch(const AttributeCall& call);
[[noreturn]] void fail_unknown_field(const Attribute& attribute, const Change& change);

}  // namespace ibsh::attributes
