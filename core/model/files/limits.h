#pragma once

#include "base/error.h"

namespace ibsh::model {

/// Keeps a small file from asking for all memory. A subnet has 49,151 LIDs, and a full one about 400,000 ports.
class SizeGuard {
 public:
  void count_node(std::size_t ports) {
    if (++nodes_ > most_nodes) fail(ErrorKind::file, "there are over {} nodes, which no subnet has", most_nodes);
    count_ports(ports);
  }

  void count_ports(std::size_t ports) {
    ports_ += ports;
    if (ports_ > most_ports) fail(ErrorKind::file, "there are over {} ports, which no subnet has", most_ports);
  }

 private:
  static constexpr std::size_t most_nodes = 65'536;
  static constexpr std::size_t most_ports = 2'000'000;

  std::size_t nodes_ = 0;
  std::size_t ports_ = 0;
};

}  // namespace ibsh::model
