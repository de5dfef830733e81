#include "firmware/burn.h"

#include "base/text.h"
#include "firmware/boot_image.h"

namespace ibsh::firmware {
namespace {

using engine::Task;

void require_match(const image::Image& image, const Target& target, bool is_restore) {
  std::vector<std::string> faults;
  const std::string& psid = target.identity.psid;
  if (!is_restore && (psid != image.psid || image.psid.empty()))
    faults.push_back(fmt::format("its PSID is {}, but the image is for {}", quote(psid), quote(image.psid)));
  if (!image.supports(target.chip))
    faults.push_back(
        fmt::format("its chip is {}, but the image is for {}", to_string(target.chip), image.chip_names()));
  if (!faults.empty()) throw Error(ErrorKind::refused, join(faults, "; "));
}

Task<> require_not_locked_out(const mgmt::RegisterClient& registers) {
  const mgmt::RegisterReply reply = co_await registers.access(wire::RegisterMethod::read, wire::Mlock{});
  if (reply.ok() && reply.as<wire::Mlock>().is_locked())
    fail(ErrorKind::refused, "it is locked against changes from this host (MLOCK)");
}

class JobWithoutImage : public Job {
 public:
  JobWithoutImage(mgmt::Endpoint target, const mgmt::Identity& identity) : Job(std::move(target)) {
    report = {.detail = fmt::format("there is no image for its PSID, {}", quote(identity.psid)),
              .running = identity.version,
              .lacks_image = true};
  }

  std::string plan() const override { return report.detail; }
  bool has_work() const override { return false; }
  Task<> run(Crew& /*crew*/) override { co_return; }
};

}  // namespace

Task<std::unique_ptr<Job>> plan_without_image(mgmt::Endpoint endpoint, mgmt::Identity identity) {
  co_return std::make_unique<JobWithoutImage>(std::move(endpoint), identity);
}

Task<std::unique_ptr<Job>> plan_burn(engine::Engine& engine, const ImageFile& file, const BurnOptions& options,
                                     mgmt::Endpoint endpoint) {
  using enum BurnOptions::Method;
  const mgmt::Identity identity = co_await mgmt::read_identity(engine, endpoint.lid);
  Target target{endpoint, identity, registers_of(engine, endpoint.path, endpoint.lid, identity)};
  target.manages_updates = co_await manages_updates(target.registers, identity);
  const bool is_direct = options.method == direct || (options.method == by_device && !target.manages_updates);
  if (!is_direct && !target.manages_updates)
    fail(ErrorKind::refused, "its firmware does not manage its own updates: leave out -method");
  target.chip = co_await read_chip(engine, endpoint.lid, target.registers);
  if (is_direct && !wire::BootPointer::of(target.chip.hardware_id)) {
    fail(ErrorKind::refused,
         "{}ibsh cannot write the flash of its chip, {}, in a failsafe way: use `mstflint -d lid-{}`",
         target.manages_updates ? "" : "its firmware does not manage its own updates, and ", to_string(target.chip),
         endpoint.lid.value);
  }
  // A device that manages its updates knows best which of its revisions an image suits.
  if (!is_direct) target.chip.revision.reset();
  require_match(file.image, target, options.restore_folder.has_value());
  co_await require_not_locked_out(target.registers);
  auto planning =
      is_direct ? plan_direct_burn(engine, file, options, target) : plan_managed_burn(file, options, target);
  std::unique_ptr<Job> job = co_await planning;
  job->report.running = identity.version;
  job->change = {file.name, file.image.psid, file.image.version};
  co_return job;
}

void require_no_downgrade(const FirmwareVersion& wanted, const FirmwareVersion& running, const FirmwareVersion& next) {
  const FirmwareVersion newest = std::max(running, next);
  if (wanted >= newest || wanted == next) return;
  fail(ErrorKind::refused, "it has {}, so {} would be a downgrade. Add -force to do it anyway", to_string(newest),
       to_string(wanted));
}

std::string describe_current(const FirmwareVersion& version, bool is_pending) {
  return is_pending ? fmt::format("{} already waits for a restart", to_string(version))
                    : fmt::format("already runs {}", to_string(version));
}

}  // namespace ibsh::firmware
