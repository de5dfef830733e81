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

 private:
  std::string path_;
  Monitor& monitor_;
  std::unique_ptr<pcap, void (*)(pcap*)> pcap_;
  std::unique_ptr<pcap_dumper, void (*)(pcap_dumper*)> dumper_;
};

}  // namespace ibsh::transport
