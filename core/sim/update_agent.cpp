// The firmware-managed update. An image goes to the slot that does not boot, and activation changes the slots over.

#include <zlib.h>

#include <bit>

#include "base/error.h"
#include "base/text.h"
#include "image/forms.h"
#include "image/made_up.h"
#include "sim/vendor_agents.h"

namespace ibsh::sim {
namespace {

using namespace std::chrono_literals;
using namespace wire;

constexpr transport::Duration erase_time = 300ms;
constexpr std::uint16_t boot_component = 0;

std::size_t spare_slot(const Board& board) {
  return board.boot_pointer.value_or(0) == 0 ? std::bit_ceil(image::room_for(board.hardware_id)) : 0;
}

/// A handle is made anew for each lock, and told while the machine is idle.
std::uint32_t offered_handle(const Board& board) { return 0x1b0001 + board.locks_taken; }

bool lists_device_data(const image::Image& image, std::span<const std::uint8_t> content) {
  return image.format == image::Format::fs3 &&
         std::ranges::any_of(image::entries_of(content.subspan(image.itoc.offset)),
                             &image::TocEntry::is_fs3_device_data);
}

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
    if (!image.allows_managed_update) return UpdateError::bad_format;
    if (lists_device_data(image, content)) return UpdateError::digest;
    update.verified = image.version;
    return UpdateError::none;
  } catch (const Error&) {
    return UpdateError::bad_format;
  }
}

/// Gives the image in this slot its magic, and takes that of the one that would have booted.
void boot_next(Board& board, std::size_t slot) {
  Bytes<Memory::page_size> start{};
  board.flash().read(slot, start);
  store(start, 0, bytes_of(magic_for(start)));
  board.flash().erase(slot, start.size());
  board.flash().write(slot, start);
  board.flash().write(board.boot_pointer.value_or(0), bytes_of(Be32(0)));
  board.boot_pointer = slot;
}

/// False if the instruction is refused.
bool obey(Board& board, const Mcc& order, transport::Time now) {
  Update& update = board.update;
  const bool is_locked = update.state == UpdateState::locked;
  // The device answers these steps only when they are done.
  const auto work_in = [&](UpdateState state) {
    update.state = state;
    update.busy_until = now + board.traits.step_time;
    board.reply_delay = board.traits.step_time;
    return update.error == UpdateError::none;
  };
  switch (order.instruction) {
    case Instruction::update:
      if (!is_locked || order.component != boot_component || order.image_size > image::room_for(board.hardware_id))
        return false;
      if (board.pending_version && board.traits.refuses_while_pending) {
        update.error = UpdateError::reset_pending;
        return false;
      }
      update = {.state = UpdateState::initialize,
                .handle = update.handle,
                .busy_until = now + erase_time,
                .size = order.image_size};
      board.flash().erase(spare_slot(board), image::room_for(board.hardware_id));
      return true;
    case Instruction::verify:
      if (update.state != UpdateState::download) return false;
      update.error = judge_download(board);
      return work_in(UpdateState::verify);
    case Instruction::activate:
      if (!is_locked || !update.verified) return false;
      boot_next(board, spare_slot(board));
      board.pending_version = update.verified;
      update = {.handle = update.handle};
      return work_in(UpdateState::activate);
    case Instruction::cancel: update = {.state = UpdateState::locked, .handle = update.handle}; return true;
    case Instruction::release:
      if (is_locked) update = {};
      return is_locked;
    case Instruction::force_release: update = {}; return true;
    default: return false;
  }
}

bool take_order(Board& board, const Mcc& order, transport::Time now) {
  Update& update = board.update;
  if (update.state == UpdateState::idle) {
    if (order.handle != offered_handle(board)) return false;
    if (order.instruction != Instruction::lock) return order.instruction == Instruction::force_release;
    update = {.state = UpdateState::locked, .handle = order.handle, .last_command = now};
    ++board.locks_taken;
    return true;
  }
  if (order.handle != update.handle) return false;
  const bool is_obeyed = obey(board, order, now);
  update.last_command = now;
  return is_obeyed;
}

RegisterStatus answer_control(Board& board, const RegisterAccess& access) {
  if (access.bytes.size() < sizeof(Mcc)) return RegisterStatus::too_short;
  const Update& update = board.update;
  const auto order = access.request<Mcc>();
  const bool is_refused = access.is_write && !take_order(board, order, access.now);
  const UpdateState state = board.reply_delay > 0s ? UpdateState::locked : update.state;
  const auto idle_time = std::chrono::floor<std::chrono::seconds>(access.now - update.last_command);
  access.reply(Mcc{.idle_time = static_cast<std::uint16_t>(std::min(idle_time, 4095s).count()),
                   .instruction = order.instruction,
                   .component = order.component,
                   .handle = state == UpdateState::idle ? offered_handle(board) : update.handle,
                   .error = state == UpdateState::verify ? UpdateError::none : update.error,
                   .control_state = static_cast<std::uint8_t>(state)});
  return is_refused ? RegisterStatus::bad_parameter : RegisterStatus::ok;
}

RegisterStatus answer_withdrawal(Board& board, const RegisterAccess& access) {
  constexpr auto needs_burn = static_cast<Mirc::Status>(9);
  if (!access.is_write) return access.reply(Mirc{.status = board.withdrawal});
  if (!board.pending_version) {
    board.withdrawal = Mirc::Status::nothing_pending;
  } else if (board.boot_pointer == board.running_slot || board.version_at(board.running_slot) != board.version) {
    board.withdrawal = needs_burn;
  } else {
    boot_next(board, board.running_slot);
    board.pending_version.reset();
    board.withdrawal = Mirc::Status::done;
  }
  return RegisterStatus::ok;
}

RegisterStatus take_data(Board& board, const RegisterAccess& access) {
  Update& update = board.update;
  auto block = access.request<Mcda>();
  const std::size_t size = block.size;
  if (!access.is_write) return RegisterStatus::unsupported_method;
  if (access.bytes.size() < sizeof(Mcda)) return RegisterStatus::too_short;
  if (update.state != UpdateState::download || block.handle != update.handle || block.offset != update.received ||
      size > board.traits.largest_block || size % 4 != 0 || update.received + size > update.size) {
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
                   .largest_size = static_cast<std::uint32_t>(image::room_for(board.hardware_id)),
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
  if (std::max(version->major, version->minor) <= all_ones(8))
    reply.info.number = version->major << 24U | version->minor << 16U | version->sub_minor;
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
  if (access.id == Mirc::id) return answer_withdrawal(board, access);
  if (access.id == Mcda::id) return take_data(board, access);
  if (access.is_write) return RegisterStatus::unsupported_method;
  return access.id == Mcqs::id ? answer_status(board, access) : answer_information(board, access);
}

}  // namespace ibsh::sim
