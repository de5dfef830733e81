#pragma once

#include "model/reading.h"
#include "report/exposition.h"

namespace ibsh::report {

/// The metrics of one reading, as its declaration says.
class ReadingMetrics {
 public:
  explicit ReadingMetrics(const model::Samples& samples);
  /// Adds the samples of a port, or with port 0 of a node and its parts. `labels` are that subject's.
  void add(Exposition& out, const model::PortKey& key, const std::string& labels) const;

 private:
  struct Family {
    const model::Field* field;
    std::string name;
    std::string help;
  };

  void add_value(Exposition& out, const Family& family, const Value& value, const std::string& labels) const;

  const model::Samples& samples_;
  std::string prefix_;
  std::vector<Family> families_;
};

}  // namespace ibsh::report
