#pragma once

#include "engine/task.h"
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

/// Fails unless both ways still lead to the device: cables move, and an SM may hand a LID to another.
engine::Task<> confirm_endpoint(engine::Engine& engine, const Endpoint& endpoint);

}  // namespace ibsh::mgmt
