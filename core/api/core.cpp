#include "ibsh/core.h"

#include <utility>

#include "commands/dispatch.h"

namespace ibsh::api {
namespace {

struct Listener : Monitor {
  std::vector<std::string> warnings;
  void warn(std::string_view message) override { warnings.emplace_back(message); }
};

commands::SessionOptions session_options(const Options& options) {
  commands::SessionOptions session{.port = {options.device, options.port},
                                   .node_name_map = options.node_name_map,
                                   .simulate = options.simulate || options.simulated_file,
                                   .topology = options.simulated_file};
  session.engine.read_only = options.read_only;
  session.keys.m_key = options.m_key;
  if (options.m_key_dir) session.keys.read_opensm_cache(*options.m_key_dir);
  session.keys.vendor_key = options.v_key;
  session.keys.cc_key = options.cc_key;
  session.sm_key = options.sm_key;
  if (options.timeout_ms) session.engine.timeout = std::chrono::milliseconds(*options.timeout_ms);
  if (session.engine.timeout.count() == 0 || session.engine.timeout > engine::longest_timeout)
    fail(ErrorKind::value, "timeout_ms must be from 1 to {}", engine::longest_timeout.count());
  return session;
}

template <class Work>
auto with_public_errors(Work work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Failure(std::string(to_string(error.kind())), error.what());
  }
}

}  // namespace

struct Fabric::State {
  explicit State(const Options& options) : session(session_options(options), listener) {
    session.set_site_script_loader([](const TextFile&, Monitor&) -> std::unique_ptr<commands::SiteScript> {
      fail(ErrorKind::usage, "a site's checks are Tcl, and need the program ibsh");
    });
  }

  Listener listener;
  commands::Session session;
};

Fabric::Fabric(const Options& options) : state_(with_public_errors([&] { return std::make_unique<State>(options); })) {}

Fabric::~Fabric() = default;

Fabric::Printed Fabric::run_to_text(const std::vector<std::string>& words) {
  state_->listener.warnings.clear();
  const commands::Result result = with_public_errors([&] { return commands::run(state_->session, words); });
  Printed printed{render_json(result.format ? Value(result.render(*result.format)) : result.value),
                  {},
                  std::move(state_->listener.warnings),
                  result.has_findings};
  for (const ibsh::Problem& problem : result.all_problems()) {
    printed.problems.push_back(problem.describe());
    std::erase(printed.warnings, printed.problems.back());
  }
  return printed;
}

}  // namespace ibsh::api
