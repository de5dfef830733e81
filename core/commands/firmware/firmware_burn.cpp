#include "commands/firmware/firmware_burn.h"

#include <unistd.h>

#include <filesystem>

#include "base/text.h"
#include "commands/firmware/firmware_jobs.h"
#include "commands/firmware/firmware_options.h"
#include "firmware/burn.h"
#include "firmware/raw_burn.h"
#include "firmware/restart.h"
#include "firmware/verification.h"
#include "wire/firmware_registers.h"

namespace ibsh::commands {
namespace {

using engine::Task;
using firmware::BurnOptions;
using firmware::ImageFile;
using firmware::Job;
using mgmt::Endpoint;

void refuse_made_up(const Session& session, const image::Image& image, const std::string& path) {
  if (image.is_made_up && !session.is_simulated())
    fail(ErrorKind::refused, "{} is from `ib sim image`, and holds no code: it is only for the simulator", quote(path));
}

Task<std::unique_ptr<Job>> plan_image(engine::Engine& engine, const ImageFile& file, const BurnOptions& options,
                                      bool restarts, Endpoint endpoint) {
  std::unique_ptr<Job> job = co_await plan_burn(engine, file, options, endpoint);
  if (restarts) co_await firmware::require_restartable(engine, endpoint);
  co_return job;
}

BurnOptions burn_options_in(const Arguments& arguments) {
  if (arguments.has("backup-dir"))
    fail(ErrorKind::usage, "-backup-dir goes with -method sector or i2c; see `ib fw backup`");
  BurnOptions options{.is_forced = arguments.has("force"), .breaks_locks = arguments.has("break-lock")};
  if (arguments.option("method") == "managed") options.method = BurnOptions::Method::managed;
  if (arguments.option("method") == "direct") options.method = BurnOptions::Method::direct;
  return options;
}

Result burn_image(Session& session, const Arguments& arguments, const ImageFile& file) {
  const BurnOptions options = burn_options_in(arguments);
  refuse_made_up(session, file.image, file.name);
  const Planner planner = [&](const Endpoint& target) {
    return plan_image(session.engine(), file, options, arguments.has("reset"), target);
  };
  return carry_out(session, arguments, plan_all(session, firmware_targets(session, arguments), planner));
}

Task<> note_identity(engine::Engine& engine, Lid lid, mgmt::Identity& identity) {
  identity = co_await mgmt::read_identity(engine, lid);
}

Result burn_collection(Session& session, const Arguments& arguments) {
  const std::string& source = arguments.words[0];
  const BurnOptions options = burn_options_in(arguments);
  const std::vector<Endpoint> targets = firmware_targets(session, arguments);
  std::map<Guid, mgmt::Identity> identities;
  examine_all(session, targets, [&](std::size_t i) {
    return note_identity(session.engine(), targets[i].lid, identities[targets[i].guid]);
  });
  std::set<std::string> psids;
  for (const auto& [guid, identity] : identities) psids.insert(identity.psid);
  const auto images = firmware::choose_images(source, session.monitor(), psids);
  if (images.empty()) {
    fail(ErrorKind::refused, "nothing was written. {} has no image for the PSID of any target: {} has {}{}",
         quote(source), targets.front().name, quote(identities[targets.front().guid].psid),
         psids.size() > 1 ? ", and `ib fw query` lists the others" : "");
  }
  for (const auto& [psid, file] : images) refuse_made_up(session, file.image, file.name);
  const Planner planner = [&](const Endpoint& target) {
    const mgmt::Identity& identity = identities[target.guid];
    const auto file = images.find(identity.psid);
    if (file == images.end()) return firmware::plan_without_image(target, identity);
    return plan_image(session.engine(), file->second, options, arguments.has("reset"), target);
  };
  return carry_out(session, arguments, plan_all(session, targets, planner));
}

/// Whom raw bytes are meant for, as far as they say.
struct Addressee {
  std::optional<Guid> guid;
  std::string psid;
  std::optional<image::Image> image;
  bool is_forced = false;
};

void require_fit(const Addressee& meant, const mgmt::Identity& identity) {
  const auto refuse = [](std::string_view reason) {
    fail(ErrorKind::refused, "{}. Add -force to write it anyway", reason);
  };
  if (!meant.psid.empty() && !identity.psid.empty() && meant.psid != identity.psid)
    refuse(fmt::format("its PSID is {}, but the file is for {}", quote(identity.psid), quote(meant.psid)));
  const wire::ChipModel* model = wire::find_chip_model(&wire::ChipModel::pci_id, identity.pci_id);
  if (model == nullptr || meant.guid) return;
  const wire::Chip chip{model->hardware_id};
  if (meant.image && !meant.image->supports(chip))
    refuse(fmt::format("its chip is {}, but the image is for {}", to_string(chip), meant.image->chip_names()));
  if (model->manages_updates) refuse(fmt::format("a {} manages its own updates, and takes no raw image", model->name));
  if (wire::BootPointer::of(model->hardware_id))
    refuse(fmt::format("a {} is burnt in a failsafe way without -method", model->name));
}

Task<mgmt::Identity> require_addressee(engine::Engine& engine, const Addressee& meant, const Endpoint& endpoint) {
  if (meant.guid && meant.guid != endpoint.guid)
    fail(ErrorKind::refused, "its GUID is {}, but the backup is of {}", to_string(endpoint.guid),
         to_string(*meant.guid));
  const mgmt::Identity identity = co_await firmware::identity_if_told(engine, endpoint.lid);
  if (!meant.is_forced) require_fit(meant, identity);
  co_return identity;
}

Task<std::unique_ptr<Job>> plan_raw(engine::Engine& engine, const firmware::RawBurn& burn, const Addressee& meant,
                                    bool allows_in_place, Endpoint endpoint) {
  const mgmt::Identity identity = co_await require_addressee(engine, meant, endpoint);
  if (burn.geometry.method == firmware::Method::mfba && !allows_in_place)
    fail(ErrorKind::refused,
         "the backup holds no whole image, so its bytes can only be written where they were, and a power cut meanwhile "
         "could leave the device unable to boot. Add -in-place to do it anyway");
  co_return make_raw_job(burn, std::move(endpoint), identity);
}

std::string backup_folder_in(const Arguments& arguments) {
  std::string folder = arguments.option("backup-dir").value_or(".");
  std::error_code means_no;
  if (!std::filesystem::is_directory(folder, means_no) || ::access(folder.c_str(), W_OK) != 0)
    fail(ErrorKind::file, "backups cannot be saved in {}: name a writable folder with -backup-dir", quote(folder));
  return folder;
}

Result write_raw(Session& session, const Arguments& arguments, firmware::RawBurn burn, const Addressee& meant) {
  burn.microcode = microcode_in(arguments);
  burn.backup_folder = backup_folder_in(arguments);
  burn.is_simulated = session.is_simulated();
  if (arguments.words.size() > 2 && burn.geometry.method == firmware::Method::sector)
    session.monitor().warn(
        "every target gets the same bytes: if the file holds a device's GUIDs, they will all have those");
  const Planner planner = [&](const Endpoint& target) {
    return plan_raw(session.engine(), burn, meant, arguments.has("in-place"), target);
  };
  return carry_out(session, arguments, plan_all(session, firmware_targets(session, arguments), planner));
}

Task<std::unique_ptr<Job>> plan_restore(engine::Engine& engine, const ImageFile& file, BurnOptions& options,
                                        const Addressee& meant, Endpoint endpoint) {
  co_await require_addressee(engine, meant, endpoint);
  options.method = endpoint.is_switch ? BurnOptions::Method::direct : BurnOptions::Method::managed;
  co_return co_await plan_burn(engine, file, options, endpoint);
}

Result restore_image(Session& session, const Arguments& arguments, const ImageFile& file, const Addressee& meant) {
  BurnOptions options{
      .is_forced = true, .restore_folder = backup_folder_in(arguments), .is_simulated = session.is_simulated()};
  const Planner planner = [&](const Endpoint& target) {
    return plan_restore(session.engine(), file, options, meant, target);
  };
  return carry_out(session, arguments, plan_all(session, firmware_targets(session, arguments), planner));
}

}  // namespace

Result burn_firmware(Session& session, const Arguments& arguments) {
  if (!arguments.has("dry-run")) session.require_writable();
  const std::string& path = arguments.words[0];
  const auto storage = storage_in(arguments);
  if (firmware::is_collection(path)) {
    if (storage) fail(ErrorKind::usage, "a raw method writes one file's bytes, not a zip or a folder");
    return burn_collection(session, arguments);
  }
  firmware::Content bytes = read_firmware_file(path);
  if (firmware::is_backup(bytes)) fail(ErrorKind::file, "{} is a backup: use `ib fw restore`", quote(path));
  if (!storage) return burn_image(session, arguments, ImageFile::parse(path, std::move(bytes)));
  for (const char* option : {"reset", "break-lock"}) {
    if (arguments.has(option)) fail(ErrorKind::usage, "-{} does not go with a raw method", option);
  }
  Addressee meant{.is_forced = arguments.has("force")};
  if (image::format_of(bytes)) {
    meant.image = image_in(bytes, path);
    refuse_made_up(session, *meant.image, path);
    meant.psid = meant.image->psid;
  }
  return write_raw(session, arguments, {std::move(bytes), storage->address, storage->geometry}, meant);
}

Result restore_firmware(Session& session, const Arguments& arguments) {
  if (!arguments.has("dry-run")) session.require_writable();
  const std::string& path = arguments.words[0];
  firmware::Backup backup = backup_in(read_firmware_file(path), path);
  // The simulator's twin of a real switch has that switch's GUID.
  if (backup.is_simulated && !session.is_simulated())
    fail(ErrorKind::refused, "{} is a backup of a simulated device", quote(path));
  if (const auto size = arguments.option("sector-size")) {
    if (backup.geometry.method != firmware::Method::sector)
      fail(ErrorKind::usage, "-sector-size goes with a backup of -method sector");
    backup.geometry.sector_size = static_cast<std::uint32_t>(parse_size(*size, 1, firmware::largest_storage));
    backup.geometry.check();
    if (backup.address % backup.geometry.sector_size != 0)
      fail(ErrorKind::value, "the backup starts within such a sector");
  }
  const Addressee meant{.guid = backup.guid, .psid = backup.psid, .is_forced = arguments.has("force")};
  const auto file = arguments.has("in-place") ? std::nullopt : firmware::image_in(backup, path);
  if (file) return restore_image(session, arguments, *file, meant);
  return write_raw(session, arguments, {std::move(backup.content), backup.address, backup.geometry}, meant);
}

}  // namespace ibsh::commands
