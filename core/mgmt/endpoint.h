#pragma once

#include "mgmt/smp.h"

namespace ibsh::mgmt {

/// A device, with the ways to it of both SMPs and vendor MADs.
struct Endpoint {
  Guid guid;
  std::string name;
  bool is_switch = false;
  SmpPath path;
  Lid lid;
};

}  // namespace ibsh::mgmt
