#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <system_error>
#include <vector>

#include "transport/local_port.h"
#include "wire/mad.h"

namespace ibsh::transport {

using Duration = std::chrono::nanoseconds;
/// Since an arbitrary start, on the transport's own clock.
using Time = Duration;

struct Address {
  Lid lid;
  std::uint32_t qp = 0;
  std::uint8_t sl = 0;
  std::optional<std::uint16_t> p_key;  ///< only when a redirect asks for another than the default
};

struct Incoming {
  Address from;
  /// No reply came in time. `bytes` then hold the request, or only its header.
  bool timed_out = false;
  std::vector<std::uint8_t> bytes;
};

/// Moves MADs, and knows nothing of their meaning: matching and retries are the engine's.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  virtual const LocalPort& port() const = 0;
  /// Sends once. A `timeout` of zero says that no reply is due.
  virtual std::error_code send(const Address& to, std::span<const std::uint8_t> mad, Duration timeout) = 0;
  /// False if nothing arrived within `wait`, or a signal came first.
  virtual bool receive(Incoming& incoming, Duration wait) = 0;
  virtual Time now() const = 0;
};

/// The local ports of a machine, real or simulated.
class Adapters {
 public:
  Adapters() = default;
  Adapters(const Adapters&) = delete;
  Adapters& operator=(const Adapters&) = delete;
  virtual ~Adapters() = default;

  /// As they are now, by device name and port number.
  virtual std::vector<LocalPort> ports() = 0;
  virtual std::unique_ptr<Transport> open(const LocalPort& port) = 0;
};

}  // namespace ibsh::transport
