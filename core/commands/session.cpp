#include "commands/session.h"

#include <filesystem>

#include "collect/discovery.h"
#include "model/files/fabric_file.h"
#include "model/panel_names.h"
#include "readings/catalog.h"
#include "sim/demo.h"
#include "sim/twin.h"
#include "transport/capture.h"
#include "transport/umad_adapters.h"

namespace ibsh::commands {
namespace {

/// Long enough for `nodes` and `links` in one script to share a sweep, and too short to show an old state as today's.
constexpr std::chrono::seconds sweep_lifetime{5};

std::vector<std::string> files_in(const SessionOptions& options) {
  std::vector<std::string> files = options.keys.files();
  for (const auto& path : {options.topology, options.node_name_map, options.capture, options.history}) {
    if (path) files.push_back(*path);
  }
  for (std::string& file : files) file = std::filesystem::absolute(file);
  return files;
}

std::optional<std::string> history_path_in(const SessionOptions& options) {
  if (options.history) return std::filesystem::absolute(*options.history);
  if (options.simulate) return std::nullopt;
  for (const auto& [variable, below] : {std::pair("XDG_STATE_HOME", ""), std::pair("HOME", "/.local/state")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder == '/') return fmt::format("{}{}/ibsh/history.db", folder, below);
  }
  return std::nullopt;
}

}  // namespace

Session::Session(SessionOptions options, Monitor& monitor) : options_(std::move(options)), monitor_(monitor) {
  if (options_.node_name_map) names_ = model::NodeNames(TextFile::read(*options_.node_name_map), monitor);
  if (options_.simulate) {
    auto simulator = options_.topology
                         ? sim::make_twin(model::read_fabric_file(*options_.topology, readings::catalog()))
                         : sim::make_demo();
    simulator_ = simulator.get();
    adapters_ = std::move(simulator);
  } else {
    adapters_ = std::make_unique<transport::UmadAdapters>();
  }
  if (options_.capture) capture_ = std::make_unique<transport::Capture>(*options_.capture, monitor);
  files_ = files_in(options_);
  history_path_ = history_path_in(options_);
}

Session::~Session() = default;

void Session::bind(const transport::LocalPort& port) {
  close();
  options_.port = {port.device, port.number};
  auto transport = adapters_->open(port);
  if (capture_) transport = capture_->tap(std::move(transport));
  engine_ = std::make_unique<engine::Engine>(std::move(transport), options_.engine, options_.keys, monitor_);
  had_link_ = port.has_link();
}

void Session::close() {
  engine_.reset();
  fabric_.reset();
}

engine::Engine& Session::engine() {
  if (!engine_) bind(transport::choose_port(local_ports(), options_.port));
  return *engine_;
}

engine::Engine& Session::linked_engine() {
  engine::Engine& open = engine();
  if (!had_link_) transport::require_link(local_port());
  return open;
}

transport::LocalPort Session::local_port() {
  const transport::LocalPort& opened = engine().port();
  for (const transport::LocalPort& port : local_ports()) {
    if (!port.is_same_as(opened)) continue;
    had_link_ = port.has_link();
    return port;
  }
  fail(ErrorKind::no_port, "the local port {} has gone; was its driver unloaded?", opened.label());
}

void Session::set_timeout(std::chrono::milliseconds timeout) {
  options_.engine.timeout = timeout;
  if (engine_) engine_->set_timeout(timeout);
}

void Session::require_writable() const {
  if (options_.engine.read_only) engine::fail_read_only();
}

void Session::warn_once(const std::string& message) {
  if (warnings_given_.insert(message).second) monitor_.warn(message);
}

model::Timestamp Session::now() {
  const transport::Time ahead = is_simulated() ? engine().now() : transport::Time{};
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now() + ahead);
}

void Session::pause(std::chrono::milliseconds length) {
  engine().after(length, [] {});
  engine().run("");
}

void Session::learn_labels_of_file(const model::Fabric& fabric) {
  if (!loaded_labels_) loaded_labels_ = std::make_shared<model::PanelNames>(labels_ ? *labels_ : model::PanelNames());
  loaded_labels_->learn(fabric);
}

const model::Fabric& Session::sweep() {
  current_until_ = {};
  auto fabric = std::make_unique<model::Fabric>(collect::discover(linked_engine(), names_, options_.engine));
  if (const auto& local = fabric->port(fabric->origin).info) {
    // The device itself is the better witness: the link may have gone since the port was opened.
    transport::LocalPort port = engine_->port();
    port.state = wire::state_of(*local);
    port.phys_state = wire::phys_state_of(*local);
    transport::require_link(port);
  }
  fabric_ = std::move(fabric);
  has_command_swept_ = true;
  labels_ = std::make_shared<model::PanelNames>(*fabric_);
  if (loaded_labels_) loaded_labels_->learn(*fabric_);
  current_until_ = engine_->now() + sweep_lifetime;
  changes_at_sweep_ = engine_->statistics().changes;
  return *fabric_;
}

const model::Fabric& Session::current_fabric() {
  const bool is_current = is_sweep_recent() && engine_->statistics().changes == changes_at_sweep_;
  return is_current ? *fabric_ : sweep();
}

sim::Simulator& Session::simulator() {
  if (simulator_ == nullptr)
    fail(ErrorKind::refused, "`ib sim` works only on the simulated fabric: start ibsh with --sim");
  current_until_ = {};
  ++simulator_calls_;
  return *simulator_;
}

}  // namespace ibsh::commands
