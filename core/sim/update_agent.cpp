// The firmware-managed update. An image goes to the slot that does not boot, and activation changes the slots over.

#include <zlib.h>

#include "base/error.h"
#include "base/text.h"
#include "image/image.h"
#include "sim/vendor_agents.h"

namespace ibsh::sim {
namespace {

using namespace std::chrono_literals;
using namespace wire;

constexpr transport::Duration erase_time = 300ms;
constexpr transport::Duration check_time = 100ms;
constexpr std::uint16_t boot_component = 0;

std::size_t spare_slot(const Board& board) { return Board::slot_size - board.boot_slot; }

const image::Signature& magic_for(std::span<const std::uint8_t> content) {
  return load<std::uint8_t>(content, image::fs3_version_at) == 3 ? image::fs3_magic : image::fs4_magic;
}

UpdateError judge_download(Board& board) {
  Update& update = board.update;
  std::vector<std::uint8_t> content(update.received);
  board.flash().read(spare_slot(board), content);
  if (update.received != update.size || crc32_z(0, content.data(), content.size()) != update.digest)
    return UpdateError::digest;
  // With its magic, half an image could boot.
  if (load<Be64>(content) != all_ones(64) || load<Be64>(content, 8) != all_ones(64)) return UpdateError::bad_format;
  store(content, 0, bytes_of(magic_for(content)));
  try {
    const image::Image image = image::parse(content, image::Scope::without_device_data);
    if (image.psid != board.psid || !image.supports({board.hardware_id})) return UpdateError::not_applicable;
    update.verified = image.version;
    return UpdateError::none;
  } catch (const Error&) {
    return UpdateError::bad_format;
  }
}

void activate(Board& board) {
  Bytes<0x40> start{};
  board.flash().read(spare_slot(board), start);
  board.flash().write(spare_slot(board), bytes_of(magic_for(start)));
  board.flash().write(board.boot_slot, bytes_of(Be32(0)));
  board.boot_slot = spare_slot(board);
  board.pending_version = board.update.verified;
  board.update = {.handle = board.update.handle};
}

/// False if the instruction is out of order.
bool obey(Board& board, const Mcc& order, transport::Time now) {
  Update& update = board.update;
  const bool is_locked = update.state == UpdateState::locked;
  const auto enter = [&](UpdateState state, transport::Duration time = {}) {
    update.state = state;
    update.busy_until = now + time;
    return true;
  };
  switch (order.instruction) {
    case Instruction::update:
      if (!is_locked || order.component != boot_component || order.image_size > Board::slot_size) return false;
      if (board.pending_version && board.refuses_while_pending) {
        update.error = UpdateError::reset_pending;
        return true;
      }
      update = {.handle = update.handle, .size = order.image_size};
      board.flash().erase(spare_slot(board), Board::slot_size);
      return enter(UpdateState::initialize, erase_time);
    case Instruction::verify:
      if (update.state != UpdateState::download) return false;
      update.error = judge_download(board);
      return enter(UpdateState::verify, check_time);
    case Instruction::activate:
      if (!is_locked || !update.verified) return false;
      activate(board);
      return enter(UpdateState::activate, check_time);
    case Instruction::cancel: update = {.handle = update.handle}; return enter(UpdateState::locked);
    case Instruction::release:
      if (is_locked) update = {};
      return is_locked;
    default: return false;
  }
}

RegisterStatus answer_control(Board& board, const RegisterAccess& access) {
  Update& update = board.update;
  const auto order = access.request<Mcc>();
  const bool is_idle = update.state == UpdateState::idle;
  if (access.is_write) {
    if (order.instruction == Instruction::force_release) {
      update = {};
    } else if (order.instruction == Instruction::lock && is_idle) {
      update = {.state = UpdateState::locked, .handle = 0x1b0000 + ++board.locks_taken};
    } else if (is_idle || order.handle != update.handle || !obey(board, order, access.now)) {
      return RegisterStatus::bad_parameter;
    }
    update.last_command = access.now;
  }
  const auto idle_time = std::chrono::floor<std::chrono::seconds>(access.now - update.last_command);
  return access.reply(Mcc{.idle_time = static_cast<std::uint16_t>(std::min(idle_time, 4095s).count()),
                          .instruction = order.instruction,
                          .component = order.component,
                          .handle = update.handle,
                          .error = update.state == UpdateState::verify ? UpdateError::none : update.error,
                          .control_state = static_cast<std::uint8_t>(update.state)});
}

RegisterStatus take_data(Board& board, const RegisterAccess& access) {
  Update& update = board.update;
  auto block = access.request<Mcda>();
  const std::size_t size = block.size;
  if (!access.is_write) return RegisterStatus::unsupported_method;
  if (update.state != UpdateState::download || block.handle != update.handle || block.offset != update.received ||
      size > block.data.size() || offsetof(Mcda, data) + size > access.bytes.size() || size % 4 != 0 ||
      update.received + size > update.size) {
    return RegisterStatus::bad_parameter;
  }
  const auto data = std::span(block.data).first(size);
  reverse_dwords(data);
  board.write(board.flash(), spare_slot(board) + update.received, data);
  update.digest = crc32_z(update.digest, data.data(), size);
  update.received += size;
  update.last_command = access.now;
  return RegisterStatus::ok;
}

RegisterStatus answer_status(const Board& board, const RegisterAccess& access) {
  if (access.request<Mcqs>().component != boot_component) return RegisterStatus::bad_parameter;
  ComponentState state = board.pending_version ? ComponentState::active_after_reset : ComponentState::active;
  if (board.update.size > 0) state = ComponentState::in_progress;
  return access.reply(
      Mcqs{.flags = Mcqs::last_flag, .kind = Mcqs::boot_image, .status_state = static_cast<std::uint8_t>(state)});
}

RegisterStatus answer_information(const Board& board, const RegisterAccess& access) {
  auto limits = access.request<Mcqi<ComponentLimits>>();
  if (limits.component != boot_component || limits.type > ComponentVersion::type) return RegisterStatus::bad_parameter;
  if (limits.type == ComponentLimits::type) {
    limits.info_size = sizeof(ComponentLimits);
    limits.info = {.types = 1U << ComponentLimits::type | 1U << ComponentVersion::type,
                   .largest_size = Board::slot_size,
                   .word_size = 2U << 12U,
                   .largest_write = sizeof(Mcda::data)};
    return access.reply(limits);
  }
  auto reply = access.request<Mcqi<ComponentVersion>>();
  const auto version = (reply.flags & decltype(reply)::pending_flag) != 0 ? board.pending_version : board.version;
  if (!version) return RegisterStatus::bad_parameter;
  const std::string text = to_string(*version);
  reply.info_size = sizeof(ComponentVersion);
  reply.info = {.text_length = static_cast<std::uint8_t>(text.size())};
  store(reply.info.text, 0, bytes_in(text));
  return access.reply(reply);
}

}  // namespace

RegisterStatus answer_update_register(Board& board, const RegisterAccess& access) {
  if (board.generation != Board::Generation::managed) return RegisterStatus::unsupported_register;
  UpdateState& state = board.update.state;
  if (access.now >= board.update.busy_until) {
    if (state == UpdateState::initialize) state = UpdateState::download;
    if (state == UpdateState::verify || state == UpdateState::activate) state = UpdateState::locked;
  }
  if (access.id == Mcc::id) return answer_control(board, access);
  if (access.id == Mcda::id) return take_data(board, access);
  if (access.is_write) return RegisterStatus::unsupported_method;
  return access.id == Mcqs::id ? answer_status(board, access) : answer_information(board, access);
}

}  // namespace ibsh::sim
