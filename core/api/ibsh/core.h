#pragma once

// ibsh's commands for C++ programs. This is the only installed header, and later releases keep it working.
// Its structs pass into the library, so their layout is fixed too.

#include <cstdint>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace ibsh::api {

/// Each is as the option of the program `ibsh`.
struct Options {
  std::optional<std::string> device;
  std::optional<std::uint8_t> port;
  std::optional<unsigned> timeout_ms;
  std::optional<std::string> node_name_map;
  std::uint64_t m_key = 0;
  std::optional<std::string> m_key_dir;
  std::uint64_t v_key = 0;
  std::uint64_t sm_key = 0;
  std::uint64_t cc_key = 0;
  bool read_only = false;
  bool simulate = false;
  std::optional<std::string> simulated_file;  ///< a topology or snapshot, instead of the demo
};

struct Result {
  nlohmann::ordered_json value;       ///< as `--format json` prints it: what could not be read is null
  std::vector<std::string> problems;  ///< if there are any, the value is partial; `run({"problems"})` has their places
  std::vector<std::string> warnings;
  bool has_findings = false;  ///< the value reports something wrong
};

class [[gnu::visibility("default")]] Failure : public std::runtime_error {
 public:
  Failure(std::string kind, const std::string& message) : std::runtime_error(message), kind_(std::move(kind)) {}
  /// The second word of Tcl's `errorCode`, such as "TIMEOUT".
  const std::string& kind() const { return kind_; }

 private:
  std::string kind_;
};

/// A fabric as one local port sees it, for one thread at a time. It never prints, and throws `Failure`.
class [[gnu::visibility("default")]] Fabric {
 public:
  explicit Fabric(const Options& options = {});
  Fabric(const Fabric&) = delete;
  Fabric& operator=(const Fabric&) = delete;
  ~Fabric();

  /// Runs `ib WORD...`.
  Result run(const std::vector<std::string>& words) {
    // Parsed here, so that the library and its user may have different releases of nlohmann/json.
    Printed printed = run_to_text(words);
    return {nlohmann::ordered_json::parse(printed.json), std::move(printed.problems), std::move(printed.warnings),
            printed.has_findings};
  }

 private:
  struct State;
  struct Printed {
    std::string json;
    std::vector<std::string> problems;
    std::vector<std::string> warnings;
    bool has_findings = false;
  };

  Printed run_to_text(const std::vector<std::string>& words);

  std::unique_ptr<State> state_;
};

}  // namespace ibsh::api
