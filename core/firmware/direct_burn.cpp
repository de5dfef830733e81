// A flash has two halves. At every step here, the lowest magic and the boot pointer each lead to a whole image.

#include "base/text.h"
#include "firmware/boot_image.h"
#include "firmware/burn.h"
#include "firmware/flash_layout.h"
#include "firmware/raw_burn.h"
#include "firmware/sector_writer.h"
#include "image/forms.h"

namespace ibsh::firmware {
namespace {

using engine::Task;
using image::Extent;

constexpr std::string_view pointer_name = "the boot pointer";

struct FlashSurvey {
  Magics magics;
  FlashImage next;  ///< what a start would boot
  /// The image that must stay whole: the running one if it is still there, since firmware fetches code as it runs.
  FlashImage kept;
  std::vector<Extent> device_data;
};

std::uint32_t start_of(const FlashImage& image) { return static_cast<std::uint32_t>(image.place.offset); }

Task<> survey_flash(Storage& flash, const Target& target, FlashSurvey& survey) {
  co_await flash.open();
  survey.magics = co_await find_magics(flash);
  if (survey.magics.whole.empty())
    fail(ErrorKind::refused,
         "its flash holds no image that could boot, so no burn is failsafe: restore a backup with -in-place, or use "
         "mstflint");
  survey.kept = survey.next = co_await read_flash_image(flash, survey.magics.whole.front());
  std::vector<std::uint32_t> others(survey.magics.whole.begin() + 1, survey.magics.whole.end());
  if (survey.next.version != target.identity.version)
    others.insert(others.end(), survey.magics.retired.begin(), survey.magics.retired.end());
  for (const std::uint32_t start : others) {
    FlashImage other;
    try {
      other = co_await read_flash_image(flash, start);
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::refused) throw;
      continue;
    }
    constexpr std::uint32_t early_wrap = 0x400000;
    if (target.chip.hardware_id == wire::chip::switch_ib && start == start_of(survey.next) + early_wrap &&
        other.version == survey.next.version)
      fail(ErrorKind::refused, "its firmware seems to wrap flash addresses at 4 MiB, as early ones do: use mstflint");
    if (survey.kept.version != target.identity.version && other.version == target.identity.version) survey.kept = other;
  }
  survey.device_data = co_await find_device_data(flash, survey.next);
}

/// The only change that mstflint holds to be failsafe is that between halves of 4 and of 8 MiB.
void require_same_halves(unsigned log2_held, unsigned log2_wanted) {
  constexpr unsigned log2_4_mib = 22;
  if (log2_held == log2_wanted ||
      (std::min(log2_held, log2_wanted) == log2_4_mib && std::max(log2_held, log2_wanted) == log2_4_mib + 1))
    return;
  fail(ErrorKind::refused,
       "its flash has halves of 2^{} bytes, but the image is made for 2^{}, so no direct burn is failsafe", log2_held,
       log2_wanted);
}

/// The whole sectors that the image will take.
Extent choose_half(const image::Image& image, const FlashSurvey& survey, const Storage& flash, unsigned pointer_shift) {
  constexpr unsigned least_log2 = 16;
  constexpr unsigned most_log2 = 25;
  if (image.format != survey.next.format)
    fail(ErrorKind::refused, "its flash holds {}, but the image is {}", to_string(survey.next.format),
         to_string(image.format));
  if (image.log2_slot_size < least_log2 || image.log2_slot_size > most_log2 ||
      image.log2_slot_size + pointer_shift >= 32)
    fail(ErrorKind::refused, "the image is not made for a flash of two halves");
  require_same_halves(survey.kept.log2_slot_size, image.log2_slot_size);
  const std::size_t half = std::size_t{1} << image.log2_slot_size;
  const std::size_t sector = flash.erase_size();
  const Extent place{survey.kept.place.offset >= half ? 0 : half, (image.boot_size + sector - 1) / sector * sector};
  if (place.size > half || place.end() > flash.size().value_or(0) || place.overlaps(survey.kept.place) ||
      std::ranges::any_of(survey.device_data, [&](const Extent& own) { return own.overlaps(place); }))
    fail(ErrorKind::refused, "its flash has no room for {} bytes at {:#x}, beside the running image and its own data",
         image.boot_size, place.offset);
  return place;
}

class DirectJob : public Job {
 public:
  DirectJob(engine::Engine& engine, const ImageFile& file, const BurnOptions& options, Target target)
      : Job(target.endpoint),
        engine_(engine),
        file_(file),
        options_(options),
        target_(std::move(target)),
        pointer_(*wire::BootPointer::of(target_.chip.hardware_id)),
        flash_(make_register_flash(target_.registers)) {}

  Task<> examine() {
    if (const auto failure = co_await attempt(survey_flash(*flash_, target_, survey_)))
      co_await fail_explaining_secured(target_.registers, *failure, "written");
    if (!options_.is_forced && !is_restore())
      require_no_downgrade(file_.image.version, target_.identity.version, survey_.next.version);
    if (needs_burning()) {
      choose_half(file_.image, survey_, *flash_, pointer_.shift);
      flash_form(file_.image, file_.bytes, survey_.next.device_entries);
    }
    if (is_pending()) {
      const std::uint32_t pointed = co_await read_pointer();
      is_pointer_astray_ = pointed != start_of(survey_.next);
    }
    if (!has_work() && is_pending()) report.outcome = Outcome::updated;
    if (!target_.manages_updates) co_return;
    const wire::Mcc status = co_await target_.registers.read(wire::Mcc{});
    if (status.state() != wire::UpdateState::idle && !options_.breaks_locks)
      fail(ErrorKind::refused, "another program has locked it for an update");
  }

  bool has_work() const override { return needs_burning() || !is_settled(); }

  std::string plan() const override {
    if (!has_work()) return describe_current(file_.image.version, is_pending());
    if (!needs_burning()) return fmt::format("finish the change to {}", to_string(file_.image.version));
    return fmt::format(
        "{} {} over {}{}, directly into the other half of its flash",
        is_restore() ? fmt::format("save a backup in {}, then restore", quote(*options_.restore_folder)) : "burn",
        to_string(file_.image.version), to_string(survey_.next.version),
        file_.image.version < survey_.next.version ? ", a downgrade" : "");
  }

  Task<> run(Crew& crew) override {
    if (!has_work()) {
      report.detail = plan();
      co_return;
    }
    crew_ = &crew;
    writer_.emplace(crew, *flash_, endpoint);
    const auto failure = co_await attempt(burn());
    if (!failure) co_return;
    report.add_failure(*failure);
    if (report.outcome == Outcome::incomplete) report.add_failure("the running firmware is unharmed");
    if (report.outcome == Outcome::unknown)
      report.add_failure("it can boot, but only a second run settles which image");
  }

 private:
  bool is_restore() const { return options_.restore_folder.has_value(); }
  bool is_pending() const { return survey_.next.version != target_.identity.version; }
  bool is_settled() const { return survey_.magics.whole.size() == 1 && !is_pointer_astray_; }
  bool needs_burning() const {
    return is_restore() || options_.is_forced || survey_.next.version != file_.image.version;
  }

  Task<> burn() {
    crew_->stop_if_asked();
    co_await confirm_endpoint(engine_, endpoint);
    // The user may have thought about the plan for long.
    co_await survey_flash(*flash_, target_, survey_);
    if (!needs_burning()) {
      co_await boot_only(start_of(survey_.next));
      co_return succeed();
    }
    if (is_restore()) {
      const Content next = co_await read_image(survey_.next);
      const bool is_there = is_wanted(next);
      if (is_there && is_settled()) {
        report.detail = "already holds this image";
        co_return;
      }
      back_up(next);
      if (is_there) {
        co_await boot_only(start_of(survey_.next));
        co_return succeed();
      }
    }
    const bool is_back = co_await return_to_running();
    if (!is_back) co_await write_other_half();
    succeed();
  }

  void succeed() {
    report.outcome = Outcome::updated;
    report.detail = fmt::format("{} {}", to_string(file_.image.version),
                                file_.image.version == target_.identity.version ? "boots next" : "waits for a restart");
  }

  bool is_wanted(ByteSpan held) const { return !first_difference(file_.image, file_.bytes, held); }

  /// In whole sectors.
  Task<Content> read_image(const FlashImage& image) {
    const std::size_t sector = flash_->erase_size();
    const std::size_t size = (image.place.size + sector - 1) / sector * sector;
    crew_->expect(size);
    return read_range(*crew_, *flash_, start_of(image), size);
  }

  void back_up(const Content& next) {
    Backup backup =
        make_backup(endpoint, target_.identity, Geometry::usual_for(Method::mfba), start_of(survey_.next), next);
    backup.is_simulated = options_.is_simulated;
    report.backup = save_new_backup(backup, *options_.restore_folder);
  }

  /// Withdraws an image that waits, so that its half is free again. Returns whether that is all that was wanted.
  Task<bool> return_to_running() {
    Content running;
    const std::uint32_t start = start_of(survey_.kept);
    if (start != start_of(survey_.next)) {
      running = co_await read_image(survey_.kept);
      const bool is_retired = !image::has_magic(running);
      mend_magic(running);
      if (!is_sound(running)) {
        survey_.kept = survey_.next;
        running.clear();
      } else if (is_retired) {
        // Only an erase brings the magic's bits back.
        Content first(running.data(), running.data() + flash_->erase_size());
        std::fill_n(first.begin(), sizeof(image::Signature), 0xff);
        report.outcome = Outcome::incomplete;
        co_await writer_->rewrite(start, first);
        report.outcome = Outcome::unknown;
        co_await writer_->overwrite(start, std::span(running).first(sizeof(image::Signature)));
      }
    }
    if (!running.empty() || survey_.magics.whole.size() > 1) co_await boot_only(start_of(survey_.kept));
    co_return !running.empty() && is_wanted(running);
  }

  static bool is_sound(ByteSpan bytes) {
    try {
      image::parse(bytes, image::Scope::without_device_data);
      return true;
    } catch (const Error&) {
      return false;
    }
  }

  Task<> write_other_half() {
    const Extent place = choose_half(file_.image, survey_, *flash_, pointer_.shift);
    const auto start = static_cast<std::uint32_t>(place.offset);
    // A switch's boot pointer may still lead there, if another program has left it so.
    co_await point_at(start_of(survey_.kept));
    Content wanted = flash_form(file_.image, file_.bytes, survey_.next.device_entries);
    wanted.resize(place.size, 0xff);
    std::fill_n(wanted.begin(), sizeof(image::Signature), 0xff);
    crew_->expect(3 * place.size);
    report.outcome = Outcome::incomplete;
    for (std::uint32_t offset = 0; offset < place.size; offset += flash_->erase_size()) {
      crew_->stop_if_asked();
      const ByteSpan sector = std::span(wanted).subspan(offset, flash_->erase_size());
      const bool is_there = co_await holds(start + offset, sector);
      if (is_there) crew_->advance(2 * sector.size());
      if (!is_there) co_await writer_->rewrite(start + offset, sector);
    }
    const Content held = co_await read_range(*crew_, *flash_, start, place.size);
    if (held != wanted)
      fail_at_difference(start, held, wanted, "each sector was right once: is another program at work?");
    crew_->stop_if_asked();
    report.outcome = Outcome::unknown;
    co_await writer_->overwrite(start, std::span(file_.bytes).first(sizeof(image::Signature)));
    co_await boot_only(start);
  }

  /// It reads only as far as the first difference.
  Task<bool> holds(std::uint32_t address, ByteSpan bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += flash_->block_size()) {
      const Content block = co_await flash_->read(static_cast<std::uint32_t>(address + at), flash_->block_size());
      if (!std::ranges::equal(block, bytes.subspan(at, block.size()))) co_return false;
    }
    co_return true;
  }

  /// Makes this whole image the one that boots, after a soft reset and after a power cut.
  Task<> boot_only(std::uint32_t start) {
    report.outcome = Outcome::unknown;
    co_await point_at(start);
    const Magics magics = co_await find_magics(*flash_);
    if (std::ranges::count(magics.whole, start) == 0)
      fail(ErrorKind::not_applied, "the image at {:#x} has lost its magic: is another program at work?", start);
    static constexpr wire::Bytes<4> zeros{};
    for (const std::uint32_t other : magics.whole) {
      if (other != start) co_await writer_->overwrite(other, zeros);
    }
    // A power cut meanwhile has set the pointer anew.
    co_await point_at(start);
    report.outcome = Outcome::incomplete;
  }

  Task<std::uint32_t> read_pointer() {
    const engine::Reply held = co_await ask(engine_, mgmt::read_cr_dword(endpoint.lid, pointer_.address));
    if (!held.ok()) throw Error(held.error_kind(), held.describe(pointer_name));
    co_return held.attribute<wire::Be32>() >> pointer_.shift;
  }

  Task<> point_at(std::uint32_t start) {
    for (unsigned sends = 0;; ++sends) {
      const std::uint32_t held = co_await read_pointer();
      if (held == start) co_return;
      if (sends == most_sends) fail(ErrorKind::not_applied, "{} does not take the value {:#x}", pointer_name, start);
      co_await confirm_endpoint(engine_, endpoint);
      if (report.outcome == Outcome::untouched) report.outcome = Outcome::incomplete;
      const engine::Reply reply =
          co_await ask(engine_, mgmt::write_cr_dword(endpoint.lid, pointer_.address, start << pointer_.shift));
      if (!reply.ok() && !reply.is_in_doubt()) throw Error(reply.error_kind(), reply.describe(pointer_name));
    }
  }

  engine::Engine& engine_;
  const ImageFile& file_;
  const BurnOptions& options_;
  Target target_;
  wire::BootPointer pointer_;
  std::unique_ptr<Storage> flash_;
  FlashSurvey survey_;
  bool is_pointer_astray_ = false;  ///< a soft reset would not boot the image that waits
  Crew* crew_ = nullptr;
  std::optional<SectorWriter> writer_;
};

}  // namespace

Task<std::unique_ptr<Job>> plan_direct_burn(engine::Engine& engine, const ImageFile& file, const BurnOptions& options,
                                            Target target) {
  if (file.image.is_encrypted) fail(ErrorKind::refused, "an encrypted image goes only through a managed update");
  auto job = std::make_unique<DirectJob>(engine, file, options, std::move(target));
  co_await job->examine();
  co_return job;
}

}  // namespace ibsh::firmware
