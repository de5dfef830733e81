#pragma once

// The two failsafe ways to give a device an image. Planning only reads, and fails with the reason if the image is not
// for the device. The image and the options must outlive the job.

#include "firmware/image_source.h"
#include "mgmt/identity.h"

namespace ibsh::firmware {

struct BurnOptions {
  enum class Method { by_device, managed, direct };

  Method method = Method::by_device;
  bool is_forced = false;  ///< it may downgrade, and burn what is there already
  bool breaks_locks = false;
  /// The image is from a backup of this device: it goes by its bytes, whatever its version and PSID, and the one that
  /// it replaces is saved in this folder first.
  std::optional<std::string> restore_folder;
  bool is_simulated = false;
};

/// A device that is about to be burnt.
struct Target {
  mgmt::Endpoint endpoint;
  mgmt::Identity identity;
  mgmt::RegisterClient registers;
  wire::Chip chip;
  bool manages_updates = false;
};

engine::Task<std::unique_ptr<Job>> plan_burn(engine::Engine& engine, const ImageFile& file, const BurnOptions& options,
                                             mgmt::Endpoint endpoint);

/// A job that only says that there is no image for the device.
engine::Task<std::unique_ptr<Job>> plan_without_image(mgmt::Endpoint endpoint, mgmt::Identity identity);

// The parts of `plan_burn`.
/// The firmware takes the image, checks it and puts it beside the running one.
engine::Task<std::unique_ptr<Job>> plan_managed_burn(const ImageFile& file, const BurnOptions& options, Target target);
/// ibsh writes the flash's other half itself, and makes it the one that boots only when it is whole.
engine::Task<std::unique_ptr<Job>> plan_direct_burn(engine::Engine& engine, const ImageFile& file,
                                                    const BurnOptions& options, Target target);

void require_no_downgrade(const FirmwareVersion& wanted, const FirmwareVersion& running, const FirmwareVersion& next);
/// What is said of a device that needs no burn.
std::string describe_current(const FirmwareVersion& version, bool is_pending);

}  // namespace ibsh::firmware
