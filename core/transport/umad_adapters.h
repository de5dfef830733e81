#pragma once

#include "transport/transport.h"

namespace ibsh::transport {

/// This machine's ports, through libibumad.
class UmadAdapters : public Adapters {
 public:
  std::vector<LocalPort> ports() override;
  std::unique_ptr<Transport> open(const LocalPort& port) override;
};

}  // namespace ibsh::transport
