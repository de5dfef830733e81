#include "tests/fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

#include "base/hostlist.h"
#include "base/text.h"
#include "checks/finding.h"
#include "collect/collector.h"
#include "collect/discovery.h"
#include "collect/settings.h"
#include "collect/tables.h"
#include "commands/site_defaults.h"
#include "firmware/backup.h"
#include "firmware/image_source.h"
#include "image/forms.h"
#include "model/diff.h"
#include "model/files/snapshot.h"
#include "model/files/table_file.h"
#include "model/files/topology.h"
#include "model/plans/fitting.h"
#include "model/plans/work_list.h"
#include "model/target.h"
#include "readings/catalog.h"
#include "report/export.h"
#include "report/metrics.h"
#include "report/page.h"
#include "sim/twin.h"
#include "suspects/job_log.h"
#include "suspects/job_text.h"

namespace ibsh::fuzz {
namespace {

using Bytes = std::span<const std::uint8_t>;
using model::Topic;

Monitor quiet;

TextFile file_of(Bytes bytes) { return {"input", {bytes.begin(), bytes.end()}}; }

std::unique_ptr<sim::Simulator> small_fabric() {
  static const model::Fabric topology = model::read_topology({"small", R"(
    Hca 2 "h1"
    [1] "s1"[1] # 4xHDR
    [2] "s2"[1] # 4xHDR
    Switch 4 "s1"
    [1] "h1"[1] # 4xHDR
    [2] "s2"[2] # 4xHDR
    [3] "s2"[3] # 4xFDR10
    Switch 4 "s2"
    [1] "h1"[2] # 4xHDR
    [2] "s1"[2] # 4xHDR
    [3] "s1"[3] # 4xFDR10
    [4] "h2"[1] # 4xEDR
    Hca 1 "h2"
    [1] "s2"[4] # 4xEDR
  )"});
  return sim::make_twin(topology);
}

/// Each four bytes of the input change one byte of a reply: how many replies to pass first, where, to what, and
/// whether to cut the reply there instead.
class Tamperer : public transport::Transport {
 public:
  Tamperer(std::unique_ptr<Transport> inner, Bytes edits) : inner_(std::move(inner)), edits_(edits) {}
  const transport::LocalPort& port() const override { return inner_->port(); }
  transport::Time now() const override { return inner_->now(); }
  std::error_code send(const transport::Address& to, Bytes mad, transport::Duration timeout) override {
    return inner_->send(to, mad, timeout);
  }

  bool receive(transport::Incoming& incoming, transport::Duration wait) override {
    if (!inner_->receive(incoming, wait)) return false;
    for (; edits_.size() >= 4 && passed_ == edits_[0]; edits_ = edits_.subspan(4)) {
      passed_ = 0;
      if (edits_[1] >= incoming.bytes.size()) continue;
      incoming.bytes[edits_[1]] = edits_[2];
      if (edits_[3] == 0xff) incoming.bytes.resize(edits_[1]);
    }
    ++passed_;
    return true;
  }

 private:
  std::unique_ptr<Transport> inner_;
  Bytes edits_;
  unsigned passed_ = 0;
};

model::Fabric sweep(Bytes edits) {
  const auto simulator = small_fabric();
  engine::Engine engine(std::make_unique<Tamperer>(simulator->open(simulator->ports().front()), edits), {}, {}, quiet);
  const model::Topics topics{Topic::managers, Topic::p_keys, Topic::qos, Topic::routes, Topic::multicast};
  model::Fabric fabric = collect::discover(engine, {}, {});
  collect::read_settings(engine, {}, fabric, topics);
  collect::read_tables(engine, {}, fabric, topics);
  collect::collect(engine, fabric, readings::all_topics(), {});
  return fabric;
}

const model::Fabric& healthy() {
  static const model::Fabric fabric = sweep({});
  return fabric;
}

void use(const model::Fabric& fabric) {
  report::to_html(fabric, checks::run_checks(fabric, {.baseline = &healthy(), .judges_qos = true}),
                  {.link_bers = checks::judge_links(fabric, {})});
  report::to_ibnetdiscover(fabric);
  report::to_dot(fabric);
  report::fabric_metrics(&fabric);
  compare(healthy(), fabric);
}

void feed_topology(Bytes bytes) {
  const model::Fabric fabric = model::read_topology(file_of(bytes));
  use(fabric);
  sim::make_twin(fabric)->ports();
}

void feed_plan(Bytes bytes) {
  model::Plan plan = model::read_plan(file_of(bytes), healthy(), quiet);
  fit_plan(plan, healthy());
  compare(plan.fabric, healthy());
  work_rows(plan, work_list(plan, healthy()));
}

void feed_target(Bytes bytes) {
  const std::string text(bytes.begin(), bytes.end());
  compress_hostlist(expand_hostlist(text));
  model::resolve_group(healthy(), text);
}

void feed_settings(Bytes bytes) { commands::parse_ibdiag_conf(file_of(bytes)); }

void feed_snapshot(Bytes bytes) {
  const model::Fabric fabric = model::read_snapshot(file_of(bytes), readings::catalog());
  use(fabric);
  sim::make_twin(fabric)->ports();
}

void feed_job(Bytes bytes) {
  const model::Timestamp now(std::chrono::seconds(1'772'400'000));
  const std::string text = file_of(bytes).content;
  history::try_parse_time(text, now);
  suspects::JobLog log(now);
  for (const std::string_view line : split(text, '\n')) log.read_line(line);
  suspects::read_job_text(text, now);
}

void feed_tables(Bytes bytes) {
  static const int file = memfd_create("tables", 0);
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) < 0)
    throw std::runtime_error("no scratch file");
  model::Fabric fabric = healthy();
  model::read_table_file(fmt::format("/proc/self/fd/{}", file), fabric, quiet);
  checks::run_checks(fabric);
}

void feed_image(Bytes bytes) {
  if (firmware::is_backup(bytes)) {
    firmware::parse_backup(bytes);
  } else if (firmware::is_zip(bytes)) {
    firmware::for_each_zipped(bytes,
                              [](const std::string& /*name*/, const firmware::Content& file) { image::parse(file); });
  } else {
    const image::Image image = image::parse(bytes);
    image::download_form(image, bytes);
    image::first_difference(image, bytes, bytes);
  }
}

void feed_replies(Bytes bytes) {
  const model::Fabric fabric = sweep(bytes);
  checks::run_checks(fabric, {.judges_qos = true});
  TextFile saved{"saved"};
  write_snapshot(fabric, [&](std::string_view piece) { saved.content += piece; });
  try {
    model::read_snapshot(saved, readings::catalog());
  } catch (const Error& error) {
    throw std::logic_error(fmt::format("what was read cannot be saved and opened: {}", error.what()));
  }
}

}  // namespace

bool feed(std::string_view target, Bytes bytes) {
  static const std::map<std::string_view, void (*)(Bytes)> targets{
      {"topology", feed_topology}, {"plan", feed_plan},         {"target", feed_target},
      {"snapshot", feed_snapshot}, {"tables", feed_tables},     {"image", feed_image},
      {"replies", feed_replies},   {"settings", feed_settings}, {"job", feed_job}};
  try {
    targets.at(target)(bytes);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace ibsh::fuzz
