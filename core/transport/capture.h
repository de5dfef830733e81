#pragma once

#include "base/monitor.h"
#include "transport/transport.h"

struct pcap;
struct pcap_dumper;

namespace ibsh::transport {

/// A pcap file of MADs, framed as InfiniBand packets so that Wireshark decodes them. Keys are blanked.
class Capture {
 public:
  Capture(const std::string& path, Monitor& monitor);

  /// A transport that passes everything on to `inner` and records it here. It must not outlive the capture.
  std::unique_ptr<Transport> tap(std::unique_ptr<Transport> inner);

  void record(Lid source, const Address& destination, std::span<const std::uint8_t> mad);
  /// A capture that cannot be written ends with a warning, and stops nothing: a burn may be under way.
  const std::optional<std::string>& failure() const { return failure_; }

 private:
  std::string path_;
  std::string absolute_path_;  ///< a script may `cd`
  Monitor& monitor_;
  std::optional<std::string> failure_;
  std::uintmax_t whole_size_ = 0;  ///< up to the end of the last whole record
  std::unique_ptr<pcap, void (*)(pcap*)> pcap_;
  std::unique_ptr<pcap_dumper, void (*)(pcap_dumper*)> dumper_;
};

}  // namespace ibsh::transport
