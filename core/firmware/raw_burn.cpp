#include "firmware/raw_burn.h"

#include "base/text.h"
#include "firmware/sector_writer.h"

namespace ibsh::firmware {
namespace {

using engine::Task;

constexpr std::uint32_t largest_known_sector = 0x40000;

class RawJob : public Job {
 public:
  RawJob(mgmt::Endpoint target, const RawBurn& burn, mgmt::Identity identity)
      : Job(std::move(target)), burn_(burn), identity_(std::move(identity)), sector_size_(burn.geometry.sector_size) {
    if (identity_.version != FirmwareVersion{}) report.running = identity_.version;
  }

  std::string plan() const override {
    return fmt::format("save a backup in {}, then write {} at {:#x} of {}", quote(burn_.backup_folder),
                       counted(burn_.content.size(), "byte"), burn_.address, burn_.geometry.describe());
  }

  Task<> run(Crew& crew) override {
    crew_ = &crew;
    storage_ = make_storage(crew.engine(), endpoint, identity_, burn_.geometry, burn_.microcode);
    if (const auto failure = co_await attempt(burn())) report.add_failure(*failure);
    if (report.outcome == Outcome::incomplete || report.outcome == Outcome::unknown) report.add_failure(advice());
    old_ = wanted_ = Content();
  }

 private:
  std::string advice() const {
    const std::string file = fmt::format("\"{}\"{}", printable(*report.backup),
                                         burn_.geometry.method == Method::mfba ? " with -in-place" : "");
    return fmt::format("do not restart it: {}{}",
                       is_rest_at_risk_
                           ? fmt::format("restore {} first, since only that still has what lay around the file", file)
                           : "run this again, or restore " + file,
                       had_backups_ ? "; but if an earlier run failed too, only that run's backup is sound" : "");
  }

  Task<> burn() {
    crew_->stop_if_asked();
    co_await confirm_endpoint(crew_->engine(), endpoint);
    co_await while_open(*storage_, write_or_survey());
  }

  Task<> write_or_survey() {
    const std::optional<Error> failure = co_await attempt(write());
    if (!failure) co_return;
    if (report.outcome == Outcome::unknown) co_await attempt(survey());
    throw Error(*failure);
  }

  Task<> write() {
    // If the sectors are larger than we are told, an erase takes their neighbours too, so those are saved and checked.
    const Geometry& geometry = burn_.geometry;
    const std::size_t unit =
        geometry.method == Method::sector
            ? std::max<std::size_t>(sector_size_, std::min(geometry.bank_size, largest_known_sector))
            : sector_size_;
    start_ = static_cast<std::uint32_t>(burn_.address / unit * unit);
    const std::size_t lead = burn_.address - start_;
    const std::size_t end = lead + burn_.content.size();
    const std::size_t size = (end + unit - 1) / unit * unit;
    crew_->expect(size);
    old_ = co_await read_range(*crew_, *storage_, start_, size);
    wanted_ = old_;
    std::ranges::copy(burn_.content, std::span(wanted_).subspan(lead).begin());
    std::vector<std::size_t> differing;
    for (std::size_t offset = 0; offset < size; offset += sector_size_) {
      if (!std::ranges::equal(sector(old_, offset), sector(wanted_, offset))) differing.push_back(offset);
    }
    if (differing.empty()) {
      report.detail = "already holds these bytes";
      co_return;
    }
    back_up();
    crew_->expect(2 * differing.size() * sector_size_ + size);
    // From here on the device cannot boot until the last sector is written, so a request to stop has to wait.
    crew_->stop_if_asked();
    SectorWriter writer(*crew_, *storage_, endpoint);
    bool has_warned = false;
    for (const std::size_t offset : differing) {
      if (crew_->monitor().is_stop_requested() && !std::exchange(has_warned, true))
        crew_->monitor().warn(fmt::format("{} is half written, so that is finished first", endpoint.name));
      is_rest_at_risk_ = storage_->needs_erasing() && end < offset + sector_size_ &&
                         !is_blank(sector(old_, offset).subspan(end - offset));
      report.outcome = Outcome::unknown;
      co_await writer.rewrite(address_of(offset), sector(wanted_, offset));
      is_rest_at_risk_ = false;
      report.outcome = Outcome::incomplete;
    }
    // With a wrong geometry, or addresses that wrap, a later sector spoils an earlier one.
    report.outcome = Outcome::unknown;
    const Content written = co_await read_range(*crew_, *storage_, start_, size, false);
    is_rest_at_risk_ = !std::equal(old_.data(), old_.data() + lead, written.data()) ||
                       !std::ranges::equal(std::span(old_).subspan(end), std::span(written).subspan(end));
    if (written != wanted_)
      fail_at_difference(start_, written, wanted_, "each sector was right once: is -sector-size too small?");
    report.outcome = Outcome::updated;
    report.detail = fmt::format("wrote {} of {}, and read all back", differing.size(),
                                counted((burn_.content.size() + sector_size_ - 1) / sector_size_,
                                        storage_->needs_erasing() ? "sector" : "page"));
  }

  void back_up() {
    Backup backup = make_backup(endpoint, identity_, burn_.geometry, start_, old_);
    backup.is_simulated = burn_.is_simulated;
    had_backups_ = has_backups_of(endpoint.guid, burn_.backup_folder);
    report.backup = save_new_backup(backup, burn_.backup_folder);
  }

  /// After a failure, only reading tells an untouched device from a damaged one.
  Task<> survey() {
    co_await confirm_endpoint(crew_->engine(), endpoint);
    co_await storage_->open();
    const Content held = co_await read_range(*crew_, *storage_, start_, old_.size(), false);
    report.outcome = held == old_ ? Outcome::untouched : Outcome::incomplete;
    if (held == wanted_) report.outcome = Outcome::updated;
  }

  std::uint32_t address_of(std::size_t offset) const { return static_cast<std::uint32_t>(start_ + offset); }
  ByteSpan sector(const Content& content, std::size_t offset) const {
    return std::span(content).subspan(offset, sector_size_);
  }

  const RawBurn& burn_;
  mgmt::Identity identity_;
  std::size_t sector_size_;
  bool is_rest_at_risk_ = false;  ///< a second run would take what was erased around the file for its content
  bool had_backups_ = false;
  std::uint32_t start_ = 0;  ///< of `old_` and `wanted_`
  Crew* crew_ = nullptr;
  std::unique_ptr<Storage> storage_;
  Content old_;
  Content wanted_;
};

}  // namespace

std::unique_ptr<Job> make_raw_job(const RawBurn& burn, mgmt::Endpoint endpoint, const mgmt::Identity& identity) {
  return std::make_unique<RawJob>(std::move(endpoint), burn, identity);
}

Backup make_backup(const mgmt::Endpoint& endpoint, const mgmt::Identity& identity, const Geometry& geometry,
                   std::uint32_t address, Content content) {
  const auto now = std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
  return {endpoint.guid, identity.psid, identity.version, now, geometry, address, std::move(content)};
}

}  // namespace ibsh::firmware
