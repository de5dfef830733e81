#pragma once

namespace ibsh::sim {

struct Peripherals {};

}  // namespace ibsh::sim
