#pragma once

#include "model/samples.h"

namespace ibsh::readings {

struct Product {
  static constexpr model::Topic topic{"product"};
  std::string part;
  std::string revision;
  std::string serial;
};

}  // namespace ibsh::readings
