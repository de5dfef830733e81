#pragma once

namespace ibsh::sim {

struct Environment {};

}  // namespace ibsh::sim
