#pragma once

#include <functional>
#include <string>

#include "base/error.h"
#include "transport/transport.h"

namespace ibsh::engine {

/// The defaults are the cautious ones. A MAD's method tells neither what it changes nor whether it may be repeated.
struct Request {
  transport::Address to;
  wire::Mad mad{};
  bool changes_device = true;
  bool repeatable = false;
  bool awaits_reply = true;
  /// It waits only some usual round trips: for a caller that has good reason to expect a loss, and tries again.
  bool is_brief = false;
  std::size_t least_reply_size = sizeof(wire::MadHeader);
  unsigned patience = 1;                      ///< each try waits this many timeouts
  std::chrono::milliseconds least_timeout{};  ///< for a step that is slow whatever the fabric
};

enum class Outcome {
  ok,
  bad_status,  ///< the device said no, or stayed busy
  no_reply,
  malformed,  ///< what came back was too short, or answered another question
  not_sent,
};

struct Reply {
  Outcome outcome = Outcome::no_reply;
  std::uint16_t status = 0;  ///< without the direction bit
  std::error_code send_error;
  std::vector<std::uint8_t> bytes;  ///< the whole MAD, for `ok` and `bad_status`

  bool ok() const { return outcome == Outcome::ok; }
  /// The device may or may not have acted.
  bool is_in_doubt() const { return outcome == Outcome::no_reply || outcome == Outcome::malformed; }

  template <class Layout>
  Layout attribute() const {
    return wire::load<Layout>(bytes, wire::data_offset(wire::load<wire::MadHeader>(bytes).mad_class));
  }

  /// Why the request failed: "no reply to PortInfo".
  std::string describe(std::string_view attribute_name) const;
  ErrorKind error_kind() const;
};

using Callback = std::function<void(const Reply&)>;

}  // namespace ibsh::engine
