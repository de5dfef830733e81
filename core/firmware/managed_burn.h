#pragma once

#include "firmware/job.h"
#include "image/image.h"

namespace ibsh::firmware {

/// An image, and what a burn is allowed to do with it.
struct ManagedBurn {
  Content bytes;
  image::Image image;
  bool is_forced = false;  ///< it may downgrade, and burn what is there already
  bool breaks_locks = false;
};

/// Reads what the device is and has, and fails with the reason if the image is not for it. It changes nothing.
engine::Task<std::unique_ptr<Job>> plan_managed_burn(engine::Engine& engine, const ManagedBurn& burn,
                                                     mgmt::Endpoint endpoint);

}  // namespace ibsh::firmware
