#pragma once

#include <map>

#include "commands/session.h"

namespace ibsh::commands {

/// A word that a command takes. Parsing, help and completion all read this one declaration.
struct Parameter {
  enum class Count { one, optional, any, at_least_one };
  enum class Kind { text, target, attribute, field_value_pairs, counter, command, choice, record, record_fields };

  std::string_view name;  ///< for a choice, the words with | between them
  Kind kind = Kind::text;
  Count count = Count::one;
};

struct Option {
  std::string_view name;
  std::string_view value_name;  ///< empty for a flag
  std::string_view help;
  bool repeats = false;  ///< it may be given several times, and the values add up
};

struct Arguments {
  std::vector<std::string> words;
  std::multimap<std::string_view, std::string> options;
  std::optional<Format> printed_as;  ///< set if the result is only printed, so that its other forms may be left out

  bool has(std::string_view option) const { return options.contains(option); }
  std::optional<std::string> option(std::string_view name) const;
  /// Of an option that repeats: each value, once.
  std::vector<std::string> values(std::string_view name) const;
};

struct Command {
  std::string_view name;  ///< one word, or two: "port disable"
  std::vector<Parameter> parameters;
  std::vector<Option> options;
  std::string_view summary;
  std::string_view details;
  std::string_view example;  ///< it runs on the demo fabric
  Result (*run)(Session&, const Arguments&) = nullptr;

  /// "ib counters ?TARGET...? ?-clear?"
  std::string usage() const;
  /// One of its own options or a common one, written with one dash or two; null for any other word.
  const Option* find_option(std::string_view word) const;
  /// `fabric`, if there is one, keeps a node's name from being taken for an option.
  Arguments parse(std::span<const std::string> words, const model::Fabric* fabric) const;
};

/// The options that every command has.
std::span<const Option> common_options();

// Each family of commands declares its own.
std::vector<Command> fabric_commands();
std::vector<Command> attribute_commands();
std::vector<Command> counter_commands();
std::vector<Command> port_commands();
std::vector<Command> check_commands();
std::vector<Command> route_commands();
std::vector<Command> path_commands();
std::vector<Command> sa_commands();
std::vector<Command> snapshot_commands();
std::vector<Command> compare_commands();
std::vector<Command> report_commands();
std::vector<Command> top_commands();
std::vector<Command> host_commands();
std::vector<Command> health_commands();
std::vector<Command> bus_commands();
std::vector<Command> firmware_commands();
std::vector<Command> signature_commands();
std::vector<Command> selftest_commands();
std::vector<Command> sim_commands();
std::vector<Command> help_commands();

}  // namespace ibsh::commands
