#include "firmware/managed_burn.h"

#include "base/text.h"
#include "firmware/boot_place.h"
#include "firmware/update_machine.h"

namespace ibsh::firmware {
namespace {

using namespace wire;
using engine::Task;

struct Survey {
  mgmt::Identity identity;
  mgmt::RegisterClient registers;
  BootImage boot;
  std::size_t block_size = 0;
  std::size_t download_size = 0;
  bool is_locked = false;
  bool is_flash_different = false;  ///< from what the firmware says that it will boot
};

class ManagedJob : public Job {
 public:
  ManagedJob(mgmt::Endpoint target, const ManagedBurn& burn, Survey survey)
      : Job(std::move(target)), burn_(burn), survey_(std::move(survey)), version_(to_string(burn.image.version)) {
    report.running = survey_.identity.version;
    if (!needs_burning() && survey_.boot.is_pending) report.outcome = Outcome::updated;
  }

  bool has_work() const override { return needs_burning(); }

  std::string plan() const override {
    std::string text = what_it_has();
    if (has_work()) {
      text = fmt::format("burn {} over {}{}", version_,
                         survey_.is_flash_different ? "what was written to its flash" : to_string(next_version()),
                         burn_.image.version < next_version() ? ", a downgrade" : "");
    }
    if (!survey_.is_locked) return text;
    return fmt::format("{}; would break another program's lock{}", text,
                       burn_.breaks_locks ? "" : " if it is abandoned");
  }

  Task<> run(Crew& crew) override {
    UpdateMachine machine(crew, survey_.registers, survey_.boot.component);
    if (!has_work()) {
      report.detail = what_it_has();
      // A run that lost its last MAD has left its lock behind.
      if (!survey_.is_locked) co_return;
    }
    if (const auto failure = co_await attempt(update(crew, machine))) {
      report.add_failure(failure->what());
      if (report.outcome == Outcome::incomplete) report.add_failure("the running firmware is unharmed");
      if (machine.last_error() == UpdateError::reset_pending) {
        report.add_failure(
            fmt::format("it takes no image while another waits, which the next restart will boot; to withdraw that "
                        "one, use `mstflint -d lid-{} image_reactivate`",
                        endpoint.lid.value));
      }
    }
    if (machine.has_broken_lock()) report.detail += "; another program's lock was broken";
    if (const auto failure = co_await attempt(machine.release()))
      report.add_failure(
          fmt::format("the lock could not be released ({}), and the next burn will break it", failure->what()));
  }

 private:
  FirmwareVersion next_version() const { return survey_.boot.pending_version.value_or(survey_.identity.version); }

  bool needs_burning() const {
    const bool is_next_unknown = survey_.boot.is_pending && !survey_.boot.pending_version;
    return burn_.is_forced || is_next_unknown || survey_.is_flash_different || next_version() != burn_.image.version;
  }

  std::string what_it_has() const {
    return survey_.boot.is_pending ? fmt::format("{} already waits for a restart", version_)
                                   : fmt::format("already runs {}", version_);
  }

  Task<> update(Crew& crew, UpdateMachine& machine) {
    crew.stop_if_asked();
    co_await confirm_endpoint(crew.engine(), endpoint);
    co_await machine.clear_lock(burn_.breaks_locks && survey_.is_locked);
    if (!has_work()) co_return;
    crew.expect(survey_.download_size);
    co_await machine.lock();
    crew.stop_if_asked();
    report.outcome = Outcome::incomplete;
    co_await machine.start_download(survey_.download_size);
    for (std::size_t offset = 0; offset < survey_.download_size; offset += survey_.block_size) {
      crew.stop_if_asked();
      const auto block = block_at(offset);
      const std::size_t size = std::min(survey_.block_size, survey_.download_size - offset);
      co_await machine.send(offset, std::span(block).first(size));
      crew.advance(size);
    }
    co_await machine.verify();
    crew.stop_if_asked();
    report.outcome = Outcome::unknown;
    const BootImage boot = co_await machine.activate();
    if (boot.pending_version && boot.pending_version != burn_.image.version)
      fail(ErrorKind::not_applied, "after the activation, it says that it will boot {}",
           to_string(*boot.pending_version));
    report.outcome = Outcome::updated;
    report.detail = fmt::format("{} waits for a restart", version_);
  }

  /// The magic stays blank, so that half an image never boots: the device fills it in.
  decltype(Mcda::data) block_at(std::size_t offset) const {
    decltype(Mcda::data) block;
    block.fill(0xff);
    const std::size_t first = std::max(offset, sizeof(image::Signature));
    const ByteSpan boot_part = std::span(burn_.bytes).first(burn_.image.boot_size);
    if (first < boot_part.size()) store(block, first - offset, boot_part.subspan(first));
    return block;
  }

  const ManagedBurn& burn_;
  Survey survey_;
  std::string version_;
};

void require_match(const image::Image& image, const mgmt::Identity& identity, const Chip& chip) {
  std::vector<std::string> faults;
  if (identity.psid != image.psid || image.psid.empty())
    faults.push_back(fmt::format("its PSID is {}, but the image is for {}", quote(identity.psid), quote(image.psid)));
  if (!image.supports(chip))
    faults.push_back(fmt::format("its chip is {}, but the image is for {}", to_string(chip), image.chip_names()));
  if (!faults.empty()) throw Error(ErrorKind::refused, join(faults, "; "));
}

void require_no_downgrade(const FirmwareVersion& wanted, const Survey& survey) {
  const FirmwareVersion newest = std::max(survey.identity.version, survey.boot.pending_version.value_or(wanted));
  if (wanted >= newest || survey.boot.pending_version == wanted) return;
  fail(ErrorKind::refused, "it has {}, so {} would be a downgrade. Add -force to do it anyway", to_string(newest),
       to_string(wanted));
}

/// A raw write, such as a restore, may go unnoticed by the firmware. Where the flash may not be read, it has the last
/// word.
Task<bool> flash_contradicts(const ManagedBurn& burn, const mgmt::RegisterClient& registers) {
  constexpr std::size_t version_size = offsetof(image::ImageInfo, reserved1);
  const std::size_t offset = std::ranges::find(burn.image.sections, "IMAGE_INFO", &image::Section::name)->offset;
  const auto flash = make_register_flash(registers);
  try {
    co_await flash->open();
    const auto start = co_await find_boot_image(*flash);
    if (!start) co_return false;
    const Content held = co_await flash->read(static_cast<std::uint32_t>(*start + offset), version_size);
    co_return !std::ranges::equal(held, std::span(burn.bytes).subspan(offset, version_size));
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::timeout || error.kind() == ErrorKind::io) throw;
  }
  co_return false;
}

void fit_download(const image::Image& image, const ComponentLimits& limits, Survey& survey) {
  const std::size_t word = std::max(4U, 1U << (limits.word_size >> 12U));
  const std::size_t room = survey.registers.room(RegisterMethod::write) - offsetof(Mcda, data);
  survey.block_size = std::min({sizeof(Mcda::data), room, std::size_t{limits.largest_write}}) / word * word;
  survey.download_size = (image.boot_size + word - 1) / word * word;
  if (survey.block_size == 0) {
    fail(ErrorKind::refused,
         "it takes words of {} bytes, up to {} at a time, which no MAD here can carry: use mstflint", word,
         limits.largest_write.value());
  }
  if (survey.download_size > limits.largest_size)
    fail(ErrorKind::refused, "it has room for {} bytes, but the image has {}", limits.largest_size.value(),
         image.boot_size);
}

}  // namespace

Task<std::unique_ptr<Job>> plan_managed_burn(engine::Engine& engine, const ManagedBurn& burn, mgmt::Endpoint endpoint) {
  const mgmt::Identity identity = co_await mgmt::read_identity(engine, endpoint.lid);
  Survey survey{identity, registers_of(engine, endpoint.path, endpoint.lid, identity)};
  const mgmt::RegisterClient& registers = survey.registers;
  const bool is_managed = co_await manages_updates(registers, identity);
  if (!is_managed) {
    fail(ErrorKind::refused, "its firmware does not manage its own updates: burn it with `mstflint -d lid-{}`",
         endpoint.lid.value);
  }
  require_match(burn.image, identity, co_await read_chip(engine, endpoint.lid, registers));
  survey.boot = co_await read_boot_image(registers);
  if (!burn.is_forced) require_no_downgrade(burn.image.version, survey);
  const auto limits = co_await registers.read(Mcqi<ComponentLimits>{.component = survey.boot.component});
  fit_download(burn.image, limits.info, survey);
  if (survey.boot.pending_version.value_or(identity.version) == burn.image.version)
    survey.is_flash_different = co_await flash_contradicts(burn, registers);
  const Mcc status = co_await registers.read(Mcc{});
  survey.is_locked = status.state() != UpdateState::idle;
  co_return std::make_unique<ManagedJob>(std::move(endpoint), burn, std::move(survey));
}

}  // namespace ibsh::firmware
