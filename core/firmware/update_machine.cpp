#include "firmware/update_machine.h"

namespace ibsh::firmware {
namespace {

using namespace std::chrono_literals;
using namespace wire;
using engine::Task;
using mgmt::RegisterReply;

constexpr transport::Duration poll_interval = 50ms;
/// Erasing a slot takes minutes on a slow flash.
constexpr std::chrono::minutes longest_step{10};
constexpr std::chrono::seconds longest_activation{30};
constexpr std::chrono::seconds longest_withdrawal{30};
/// Each waits 30 s, and has the engine's retries.
constexpr unsigned most_silent_polls = 2;

std::string label(Instruction instruction) { return fmt::format("MCC {}", to_string(instruction)); }

[[noreturn]] void fail_never_arrived(std::string_view what) {
  fail(ErrorKind::timeout, "{} was sent {} times, and never arrived", what, most_sends);
}

[[noreturn]] void fail_rejected(Instruction step, UpdateError error) {
  fail(ErrorKind::status, "the device rejected the step \"{}\": {}", to_string(step), to_string(error));
}

}  // namespace

Task<> UpdateMachine::clear_lock(bool is_forced) {
  constexpr auto watch_interval = 3s;
  Mcc status = co_await poll();
  if (status.state() != UpdateState::idle && !is_forced && status.idle_seconds() < abandoned_after_seconds) {
    crew_.monitor().warn(
        fmt::format("a device is locked for an update: watching for up to {} s whether its owner is gone",
                    abandoned_after_seconds - status.idle_seconds()));
  }
  while (status.state() != UpdateState::idle && !is_forced && status.idle_seconds() < abandoned_after_seconds) {
    const unsigned before = status.idle_seconds();
    co_await pause(crew_.engine(), watch_interval);
    crew_.stop_if_asked();
    status = co_await poll();
    if (status.state() != UpdateState::idle && status.idle_seconds() <= before)
      fail(ErrorKind::refused, "another program is updating it. If you are sure that none is, add -break-lock");
  }
  for (unsigned sends = 0; status.state() != UpdateState::idle; ++sends) {
    if (sends == most_sends) fail(ErrorKind::not_applied, "it stays locked for an update by another program");
    const RegisterReply reply = co_await order(Instruction::force_release);
    if (!reply.is_in_doubt()) reply.require(label(Instruction::force_release));
    has_broken_lock_ = true;
    status = co_await poll();
  }
}

Task<> UpdateMachine::lock() {
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    const Mcc before = co_await poll();
    if (before.state() != UpdateState::idle) fail(ErrorKind::refused, "another program has just locked it");
    const RegisterReply reply = co_await order(Instruction::lock);
    is_lock_in_doubt_ = reply.is_in_doubt();
    if (!is_lock_in_doubt_) {
      require_no_error(reply, Instruction::lock);
      reply.require(label(Instruction::lock));
      handle_ = before.handle;
    }
    if (is_lock_in_doubt_) co_await poll();
    if (!handle_) continue;
    co_await await_state(UpdateState::locked, Instruction::lock);
    co_return;
  }
  fail_never_arrived(label(Instruction::lock));
}

Task<> UpdateMachine::start_download(std::size_t size) {
  return instruct(Instruction::update, UpdateState::locked, UpdateState::download, size);
}

Task<> UpdateMachine::send(std::size_t offset, ByteSpan data) {
  Mcda block{.handle = *handle_,
             .offset = static_cast<std::uint32_t>(offset),
             .size = static_cast<std::uint16_t>(data.size())};
  store(block.data, 0, data);
  reverse_dwords(block.data);
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    const RegisterReply reply = co_await registers_.access(RegisterMethod::write, block);
    if (reply.ok()) co_return;
    const Mcc status = co_await poll_as_owner();
    if (status.error != UpdateError::none) fail(ErrorKind::status, "the download failed: {}", to_string(status.error));
    if (status.state() != UpdateState::download)
      fail(ErrorKind::status, "it broke off the download, and is in the state {}", to_string(status.state()));
    if (reply.is_in_doubt()) continue;
    // A device does not tell how much it has. If it refuses a block's repeat, the first arrived; if that is not so, the
    // image fails the device's own check.
    if (sends == 0) reply.require(Mcda::name);
    co_return;
  }
  fail(ErrorKind::timeout, "no reply to MCDA, in {} tries", most_sends);
}

Task<> UpdateMachine::verify() { return instruct(Instruction::verify, UpdateState::download, UpdateState::locked); }

Task<BootImage> UpdateMachine::activate() {
  // Before and after, the machine is just locked, so only the boot image tells whether the instruction arrived.
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    const RegisterReply reply = co_await order(Instruction::activate);
    require_no_error(reply, Instruction::activate);
    if (!reply.is_in_doubt()) reply.require(label(Instruction::activate));
    co_await await_state(UpdateState::locked, Instruction::activate);
    const transport::Time deadline = crew_.engine().now() + longest_activation;
    BootImage boot = co_await read_boot_image(registers_, component_);
    while (!boot.is_pending && reply.ok() && crew_.engine().now() < deadline) {
      co_await pause(crew_.engine(), poll_interval);
      boot = co_await read_boot_image(registers_, component_);
    }
    if (boot.is_pending) co_return boot;
    if (reply.ok())
      fail(ErrorKind::not_applied, "it acknowledged the activation, but has no image waiting for a restart");
  }
  fail_never_arrived(label(Instruction::activate));
}

Task<bool> UpdateMachine::withdraw_pending() {
  const bool is_offered = co_await has_register(registers_, Mirc::id);
  if (!is_offered) co_return false;
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    const RegisterReply reply = co_await registers_.access(RegisterMethod::write, Mirc{});
    if (!reply.is_in_doubt()) reply.require(Mirc::name);
    const transport::Time deadline = crew_.engine().now() + longest_withdrawal;
    Mirc result = co_await registers_.read(Mirc{});
    while (result.status == Mirc::Status::busy && crew_.engine().now() < deadline) {
      co_await pause(crew_.engine(), poll_interval);
      result = co_await registers_.read(Mirc{});
    }
    const BootImage boot = co_await read_boot_image(registers_, component_);
    if (!boot.is_pending) co_return true;
    if (reply.is_in_doubt()) continue;
    fail(ErrorKind::status, "it takes no image while another waits for a restart, and does not withdraw that one: {}",
         to_string(result.status));
  }
  fail_never_arrived(Mirc::name);
}

Task<> UpdateMachine::cancel() {
  for (unsigned sends = 0;; ++sends) {
    const Mcc status = co_await poll_as_owner();
    // A device may keep its last error until the next update.
    if (status.state() == UpdateState::locked && (status.error == UpdateError::none || sends == most_sends)) co_return;
    if (sends == most_sends) fail_never_arrived(label(Instruction::cancel));
    co_await order(Instruction::cancel);
  }
}

Task<> UpdateMachine::release() {
  if (!handle_ && !is_lock_in_doubt_) co_return;
  for (unsigned sends = 0; sends < 2 * most_sends; ++sends) {
    const Mcc status = co_await poll();
    if (!is_ours(status)) co_return;
    const RegisterReply reply =
        co_await order(status.state() == UpdateState::locked ? Instruction::release : Instruction::cancel);
    if (!reply.ok()) co_await pause(crew_.engine(), 1s);
  }
  fail(ErrorKind::not_applied, "it stays locked");
}

Task<RegisterReply> UpdateMachine::order(Instruction instruction, std::size_t size) {
  return registers_.access(RegisterMethod::write, Mcc{.instruction = instruction,
                                                      .component = component_,
                                                      .handle = handle_.value_or(told_handle_),
                                                      .image_size = static_cast<std::uint32_t>(size)});
}

Task<> UpdateMachine::instruct(Instruction instruction, UpdateState from, UpdateState to, std::size_t size) {
  for (unsigned sends = 0; sends < most_sends; ++sends) {
    const RegisterReply reply = co_await order(instruction, size);
    require_no_error(reply, instruction);
    if (!reply.ok()) {
      const Mcc status = co_await poll_as_owner();
      if (!reply.is_in_doubt() && status.error == UpdateError::none) reply.require(label(instruction));
      if (reply.is_in_doubt() && status.state() == from) continue;
    }
    co_await await_state(to, instruction);
    co_return;
  }
  fail_never_arrived(label(instruction));
}

Task<> UpdateMachine::await_state(UpdateState wanted, Instruction cause) {
  const transport::Time deadline = crew_.engine().now() + longest_step;
  for (;;) {
    const Mcc status = co_await poll_as_owner();
    if (status.error != UpdateError::none) fail_rejected(cause, status.error);
    if (status.state() == wanted) co_return;
    if (crew_.engine().now() > deadline) {
      fail(ErrorKind::timeout, "{} minutes after {}, it is still in the state {}", longest_step.count(), label(cause),
           to_string(status.state()));
    }
    if (cause != Instruction::activate) crew_.stop_if_asked();
    co_await pause(crew_.engine(), poll_interval);
  }
}

/// The reason for a refusal may be only in its own reply.
void UpdateMachine::require_no_error(const RegisterReply& reply, Instruction cause) {
  const UpdateError error = load<Mcc>(reply.refused_bytes).error;
  if (error == UpdateError::none) return;
  last_error_ = error;
  fail_rejected(cause, error);
}

Task<Mcc> UpdateMachine::poll() {
  RegisterReply reply;
  for (unsigned polls = 0; polls < most_silent_polls && reply.is_in_doubt(); ++polls)
    reply = co_await registers_.access(RegisterMethod::read, Mcc{.handle = handle_.value_or(0)});
  reply.require(Mcc::name);
  const auto status = reply.as<Mcc>();
  last_error_ = status.error;
  // It was idle just before our request to lock it.
  if (std::exchange(is_lock_in_doubt_, false) && status.state() == UpdateState::locked && status.handle == told_handle_)
    handle_ = told_handle_;
  told_handle_ = status.handle;
  co_return status;
}

Task<Mcc> UpdateMachine::poll_as_owner() {
  const Mcc status = co_await poll();
  if (!is_ours(status)) fail(ErrorKind::status, "it has dropped the update: it restarted, or the lock was broken");
  co_return status;
}

bool UpdateMachine::is_ours(const Mcc& status) const {
  return status.state() != UpdateState::idle && handle_ == status.handle.value();
}

}  // namespace ibsh::firmware
