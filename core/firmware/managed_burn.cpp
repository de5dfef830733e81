#include "firmware/burn.h"
#include "firmware/flash_layout.h"
#include "firmware/update_machine.h"

namespace ibsh::firmware {
namespace {

using namespace wire;
using engine::Task;

struct UpdateSurvey {
  BootImage boot;
  std::size_t block_size = 0;
  std::size_t proven_block_size = 0;  ///< for a device that does not take the other in-band
  std::size_t download_size = 0;
  bool is_locked = false;
  bool is_flash_different = false;  ///< from what the firmware says that it will boot
};

class ManagedJob : public Job {
 public:
  ManagedJob(const ImageFile& file, const BurnOptions& options, Target target, const UpdateSurvey& survey)
      : Job(target.endpoint),
        file_(file),
        options_(options),
        target_(std::move(target)),
        survey_(survey),
        version_(file.image.version) {
    if (!needs_burning() && survey_.boot.is_pending) report.outcome = Outcome::updated;
  }

  bool has_work() const override { return needs_burning(); }

  std::string plan() const override {
    std::string text = describe_current(version_, survey_.boot.is_pending);
    if (has_work()) {
      text = fmt::format("burn {} over {}{}", to_string(version_),
                         survey_.is_flash_different ? "what was written to its flash" : to_string(next_version()),
                         version_ < next_version() ? ", a downgrade" : "");
    }
    if (!survey_.is_locked) return text;
    return fmt::format("{}; would break another program's lock{}", text,
                       options_.breaks_locks ? "" : " if it is abandoned");
  }

  Task<> run(Crew& crew) override {
    UpdateMachine machine(crew, target_.registers, survey_.boot.component);
    if (!has_work()) {
      report.detail = describe_current(version_, survey_.boot.is_pending);
      // A run that lost its last MAD has left its lock behind.
      if (!survey_.is_locked) co_return;
    }
    if (const auto failure = co_await attempt(update(crew, machine))) {
      report.add_failure(*failure);
      if (report.outcome == Outcome::incomplete) report.add_failure("the running firmware is unharmed");
    }
    if (has_withdrawn_) report.detail += "; the image that waited for a restart was withdrawn";
    if (machine.has_broken_lock()) report.detail += "; another program's lock was broken";
    if (const auto failure = co_await attempt(machine.release())) {
      report.add_failure(
          Error(failure->kind(),
                fmt::format("the lock could not be released ({}), and the next burn will break it", failure->what())));
    }
  }

 private:
  FirmwareVersion next_version() const { return survey_.boot.pending_version.value_or(target_.identity.version); }

  bool needs_burning() const {
    const bool is_next_unknown = survey_.boot.is_pending && !survey_.boot.pending_version;
    return options_.is_forced || is_next_unknown || survey_.is_flash_different || next_version() != version_;
  }

  Task<> update(Crew& crew, UpdateMachine& machine) {
    crew.stop_if_asked();
    co_await confirm_endpoint(crew.engine(), endpoint);
    co_await machine.clear_lock(options_.breaks_locks && survey_.is_locked);
    if (!has_work()) co_return;
    if (survey_.is_locked) co_await confirm_endpoint(crew.engine(), endpoint);
    co_await machine.lock();
    crew.stop_if_asked();
    report.outcome = Outcome::incomplete;
    co_await start_download(crew, machine);
    if (const auto failure = co_await attempt(download(crew, machine, survey_.block_size))) {
      // A device that takes only small blocks refuses the first large one, or keeps just its start.
      const bool may_be_the_size =
          failure->kind() != ErrorKind::interrupted && (sent_ == 0 || machine.last_error() == UpdateError::digest);
      if (!may_be_the_size || survey_.proven_block_size == survey_.block_size) throw Error(*failure);
      co_await machine.cancel();
      co_await start_download(crew, machine);
      co_await download(crew, machine, survey_.proven_block_size);
    }
    crew.stop_if_asked();
    co_await confirm_endpoint(crew.engine(), endpoint);
    report.outcome = Outcome::unknown;
    const BootImage boot = co_await machine.activate();
    if (boot.pending_version && boot.pending_version != version_)
      fail(ErrorKind::not_applied, "after the activation, it says that it will boot {}",
           to_string(*boot.pending_version));
    report.outcome = Outcome::updated;
    report.detail = fmt::format("{} waits for a restart", to_string(version_));
  }

  Task<> start_download(Crew& crew, UpdateMachine& machine) {
    const auto failure = co_await attempt(machine.start_download(survey_.download_size));
    if (!failure) co_return;
    if (machine.last_error() != UpdateError::reset_pending) throw Error(*failure);
    co_await confirm_endpoint(crew.engine(), endpoint);
    has_withdrawn_ = co_await machine.withdraw_pending();
    if (!has_withdrawn_)
      fail(failure->kind(), "{}, and it cannot withdraw that one: restart it first", failure->what());
    co_await machine.cancel();
    co_await machine.start_download(survey_.download_size);
  }

  Task<> download(Crew& crew, UpdateMachine& machine, std::size_t most_at_once) {
    crew.expect(survey_.download_size);
    for (sent_ = 0; sent_ < survey_.download_size;) {
      crew.stop_if_asked();
      decltype(Mcda::data) block;
      block.fill(0xff);
      store(block, 0, std::span(file_.download).subspan(std::min(sent_, file_.download.size())));
      const std::size_t size = std::min(most_at_once, survey_.download_size - sent_);
      co_await machine.send(sent_, std::span(block).first(size));
      sent_ += size;
      crew.advance(size);
    }
    co_await machine.verify();
  }

  const ImageFile& file_;
  const BurnOptions& options_;
  Target target_;
  UpdateSurvey survey_;
  FirmwareVersion version_;
  std::size_t sent_ = 0;
  bool has_withdrawn_ = false;
};

void fit_download(std::size_t size, const ComponentLimits& limits, std::size_t register_room, UpdateSurvey& survey) {
  const std::size_t word = std::max(4U, 1U << (limits.word_size >> 12U));
  const std::size_t most =
      std::min({sizeof(Mcda::data), register_room - offsetof(Mcda, data), std::size_t{limits.largest_write}});
  survey.block_size = most / word * word;
  survey.proven_block_size = std::max(word, std::min(most, Mcda::proven_size) / word * word);
  survey.download_size = (size + word - 1) / word * word;
  if (survey.block_size == 0) {
    fail(ErrorKind::refused,
         "it takes words of {} bytes, up to {} at a time, which no MAD here can carry: use mstflint", word,
         limits.largest_write.value());
  }
  if (survey.download_size > limits.largest_size)
    fail(ErrorKind::refused, "it has room for {} bytes, but the image has {}", limits.largest_size.value(), size);
}

}  // namespace

Task<std::unique_ptr<Job>> plan_managed_burn(const ImageFile& file, const BurnOptions& options, Target target) {
  if (!file.image.allows_managed_update) {
    fail(ErrorKind::refused, "the image is not marked as fit for a managed update (mcc_en): {}",
         BootPointer::of(target.chip.hardware_id) ? "-method direct writes it to the flash instead" : "use mstflint");
  }
  const mgmt::RegisterClient registers = target.registers.for_update();
  if (file.image.format == image::Format::fs4) {
    const Mgir general = co_await registers.read(Mgir{});
    if (general.is_encrypted() != file.image.is_encrypted)
      fail(ErrorKind::refused, "its firmware is {}encrypted, but the image is{}", general.is_encrypted() ? "" : "not ",
           file.image.is_encrypted ? "" : " not");
  }
  UpdateSurvey survey;
  survey.boot = co_await read_boot_image(registers);
  // A write to the flash, such as a restore, goes unnoticed by the firmware.
  const std::optional<FirmwareVersion> in_flash = co_await read_next_version(target.registers);
  const FirmwareVersion claimed = survey.boot.pending_version.value_or(target.identity.version);
  survey.is_flash_different = in_flash.value_or(claimed) != claimed;
  if (in_flash == file.image.version && in_flash != target.identity.version) {
    survey.is_flash_different = false;
    survey.boot.is_pending = true;
    survey.boot.pending_version = in_flash;
  }
  if (!options.is_forced) require_no_downgrade(file.image.version, target.identity.version, in_flash.value_or(claimed));
  const auto limits = co_await registers.read(Mcqi<ComponentLimits>{.component = survey.boot.component});
  fit_download(file.download.size(), limits.info, registers.room(RegisterMethod::write), survey);
  const Mcc status = co_await registers.read(Mcc{});
  survey.is_locked = status.state() != UpdateState::idle;
  co_return std::make_unique<ManagedJob>(file, options, std::move(target), survey);
}

}  // namespace ibsh::firmware
