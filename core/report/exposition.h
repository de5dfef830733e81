#pragma once

#include <map>

#include "base/value.h"

namespace ibsh::report {

/// Gathers samples in any order, and writes them family by family in Prometheus's text format.
class Exposition {
 public:
  /// `guid="0x1",name="a"`, without those that are unknown.
  static std::string labels(const Record& record);

  /// Those, after `first`.
  static std::string joined(const std::string& first, const Record& more);

  /// A name that ends in `_total` is a counter, and any other a gauge. An unknown value adds nothing.
  void add(const std::string& name, std::string_view help, std::string_view labels, const Value& value);
  std::string text() const;

 private:
  std::map<std::string, std::string> families_;
};

}  // namespace ibsh::report
