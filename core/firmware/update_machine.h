#pragma once

#include "firmware/boot_image.h"
#include "firmware/job.h"

namespace ibsh::firmware {

/// Our side of a device's update state machine. When a reply is lost, each step asks the device where it stands, and
/// sends again only what did not arrive.
class UpdateMachine {
 public:
  UpdateMachine(Crew& crew, const mgmt::RegisterClient& registers, std::uint16_t component)
      : crew_(crew), registers_(registers.for_update()), component_(component) {}

  /// How long a lock's owner must have been silent for the lock to count as abandoned.
  static constexpr unsigned abandoned_after_seconds = 60;

  /// Returns once nobody holds the lock. It breaks one that is abandoned, or any if `is_forced`; else it fails.
  engine::Task<> clear_lock(bool is_forced);
  engine::Task<> lock();
  engine::Task<> start_download(std::size_t size);
  engine::Task<> send(std::size_t offset, ByteSpan data);
  engine::Task<> verify();
  /// Returns the boot image once the device says that it is pending.
  engine::Task<BootImage> activate();
  /// Makes the running image the one that boots again. False if the device has no way to.
  engine::Task<bool> withdraw_pending();
  /// Back to being just locked.
  engine::Task<> cancel();
  /// Cancels whatever is under way, and lets go of the lock if it is ours.
  engine::Task<> release();

  bool has_broken_lock() const { return has_broken_lock_; }
  wire::UpdateError last_error() const { return last_error_; }

 private:
  engine::Task<mgmt::RegisterReply> order(wire::Instruction instruction, std::size_t size = 0);
  engine::Task<> instruct(wire::Instruction instruction, wire::UpdateState from, wire::UpdateState to,
                          std::size_t size = 0);
  engine::Task<> await_state(wire::UpdateState wanted, wire::Instruction cause);
  void require_no_error(const mgmt::RegisterReply& reply, wire::Instruction cause);
  engine::Task<wire::Mcc> poll();
  engine::Task<wire::Mcc> poll_as_owner();
  bool is_ours(const wire::Mcc& status) const;

  Crew& crew_;
  mgmt::RegisterClient registers_;
  std::uint16_t component_;
  std::uint32_t told_handle_ = 0;        ///< by the last poll: the one on offer, or that of the lock's owner
  std::optional<std::uint32_t> handle_;  ///< while the lock is ours
  bool is_lock_in_doubt_ = false;
  bool has_broken_lock_ = false;
  wire::UpdateError last_error_ = wire::UpdateError::none;
};

}  // namespace ibsh::firmware
