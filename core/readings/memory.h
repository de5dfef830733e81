#pragma once

#include <any>

#include "mgmt/identity.h"
#include "wire/pma_attributes.h"

namespace ibsh::readings {

/// What a device has told of itself in one pass, and need not be asked in the next.
struct Memory {
  std::optional<wire::PmaCapabilities> pma;
  std::optional<mgmt::Identity> identity;
  bool lacks_vendor_mads = false;
  std::any shared;  ///< see `Access`
};

}  // namespace ibsh::readings
