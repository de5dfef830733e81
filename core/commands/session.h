#pragma once

#include <set>

#include "commands/result.h"
#include "commands/site_script.h"
#include "engine/engine.h"
#include "model/node_names.h"

namespace ibsh::history {
class Recorder;
}
namespace ibsh::sim {
class Simulator;
}
namespace ibsh::transport {
class Capture;
}

namespace ibsh::commands {

struct SessionOptions {
  transport::PortChoice port;
  engine::Settings engine;
  engine::Keys keys;
  std::optional<std::string> node_name_map;
  std::optional<std::string> capture;
  bool simulate = false;
  std::optional<std::string> topology;  ///< what to simulate, if not the demo
  std::uint64_t sm_key = 0;
  std::optional<std::string> history;
};

/// What commands share: the local port, the engine on it, and the fabric as it was last seen.
class Session {
 public:
  /// Reads the files that the options name. A port is opened only when one is needed.
  Session(SessionOptions options, Monitor& monitor);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  std::vector<transport::LocalPort> local_ports() { return adapters_->ports(); }
  /// Makes this the port for everything that follows.
  void bind(const transport::LocalPort& port);
  /// Closes the port. The next command opens the same one again.
  void close();
  bool is_open() const { return engine_ != nullptr; }

  engine::Engine& engine();
  /// For work beyond the local node: fails if the local port is down.
  engine::Engine& linked_engine();
  /// The open port, with the state that it has now.
  transport::LocalPort local_port();
  const engine::Settings& settings() const { return options_.engine; }
  std::uint64_t sm_key() const { return options_.sm_key; }
  bool has_keys() const { return options_.keys.has_any(); }
  void set_timeout(std::chrono::milliseconds timeout);
  /// Fails under --read-only. The engine would too, but only after the reads that come before a change.
  void require_writable() const;

  /// The time of day, which on a simulated fabric includes its virtual waits.
  model::Timestamp now();
  /// Waits, in virtual time on a simulated fabric. Fails if it is asked to stop.
  void pause(std::chrono::milliseconds length);

  const model::Fabric& sweep();
  /// The last sweep if it is recent and nothing was changed from here since; else a new one.
  const model::Fabric& current_fabric();
  /// For a change: a sweep that is no older than the command. A command with many targets sweeps once.
  const model::Fabric& command_sweep() {
    if (!has_command_swept_ || !fabric_) sweep();
    has_command_swept_ = true;
    return *fabric_;
  }
  void start_command() { has_command_swept_ = false; }
  /// The last sweep, of any age; null if there was none.
  const model::Fabric* last_fabric() const { return fabric_.get(); }
  bool is_sweep_recent() const { return fabric_ && engine_->now() < current_until_; }
  const model::NodeNames& names() const { return names_; }
  /// The panel labels of the last sweep, and of the files that this command has loaded.
  std::shared_ptr<const model::PanelNames> panel_names() const { return loaded_labels_ ? loaded_labels_ : labels_; }
  void learn_labels_of_file(const model::Fabric& fabric);
  void forget_labels_of_files() { loaded_labels_.reset(); }
  /// The files that the options name, by absolute paths, since a script may `cd`.
  const std::vector<std::string>& files() const { return files_; }

  /// Why the capture ends early, if it does.
  std::optional<std::string> capture_failure() const;

  bool is_simulated() const { return simulator_ != nullptr; }
  /// For changing the simulated fabric, which outdates the last sweep. Fails on a real fabric.
  sim::Simulator& simulator();

  /// The file of --history, or else the user's own. Without that option a simulated fabric's history is in memory.
  const std::optional<std::string>& history_path() const { return history_path_; }
  bool names_history() const { return options_.history.has_value(); }
  /// From its first round on, the session has the history to itself.
  struct Recording {
    std::shared_ptr<history::Recorder> recorder;
    std::uint64_t interventions = 0;  ///< at its last round
  };
  Recording& recording() { return recording_; }
  /// It rises whenever the session may have changed the fabric.
  std::uint64_t interventions() const { return simulator_calls_ + (engine_ ? engine_->statistics().changes : 0); }

  /// Whoever embeds the core says where the lines go that a command gives while it runs.
  void set_line_sink(std::function<void(std::string_view)> sink) { line_sink_ = std::move(sink); }
  void emit_line(std::string_view line) const {
    if (line_sink_) line_sink_(line);
  }

  /// Whoever embeds the core says what runs a site's checks.
  void set_site_script_loader(SiteScriptLoader loader) { site_script_loader_ = std::move(loader); }
  std::unique_ptr<SiteScript> load_site_script(const TextFile& file) { return site_script_loader_(file, monitor_); }

  Monitor& monitor() { return monitor_; }
  /// Warns the first time that it is given this message.
  void warn_once(const std::string& message);
  /// What the last command could not read or do.
  std::vector<Problem>& problems() { return problems_; }

 private:
  SessionOptions options_;
  Monitor& monitor_;
  std::vector<std::string> files_;
  model::NodeNames names_;
  std::unique_ptr<transport::Adapters> adapters_;
  sim::Simulator* simulator_ = nullptr;
  std::unique_ptr<transport::Capture> capture_;
  std::unique_ptr<engine::Engine> engine_;
  bool had_link_ = false;
  std::unique_ptr<model::Fabric> fabric_;
  std::shared_ptr<const model::PanelNames> labels_;
  std::shared_ptr<model::PanelNames> loaded_labels_;
  transport::Time current_until_{};
  std::uint64_t changes_at_sweep_ = 0;
  bool has_command_swept_ = false;
  std::vector<Problem> problems_;
  std::set<std::string> warnings_given_;
  SiteScriptLoader site_script_loader_;
  std::optional<std::string> history_path_;
  Recording recording_;
  std::uint64_t simulator_calls_ = 0;
  std::function<void(std::string_view)> line_sink_;
};

}  // namespace ibsh::commands
