#include "transport/capture.h"

#include <pcap/pcap.h>
#include <sys/stat.h>
#include <sys/time.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "wire/congestion.h"
#include "wire/notice.h"
#include "wire/sa.h"

namespace ibsh::transport {
namespace {

using namespace wire;

/// Wireshark reads InfiniBand from a pcap file only inside an ERF record.
struct ErfHeader {
  Bytes<8> time;  ///< seconds in 32.32 fixed point, little-endian
  std::uint8_t type;
  std::uint8_t flags;
  Be16 record_length;
  Be16 lost;
  Be16 wire_length;
};

/// The headers that the adapter would add (LRH, BTH and DETH), the MAD, and room for the CRCs.
struct Packet {
  std::uint8_t vl_and_version;
  std::uint8_t sl_and_next_header;
  Be16 dlid;
  Be16 length_in_words;
  Be16 slid;
  std::uint8_t opcode;
  std::uint8_t flags;
  Be16 p_key;
  Be32 destination_qp;
  Be32 sequence;
  Be32 q_key;
  Be32 source_qp;
  Mad mad;
  Bytes<6> crcs;
};

struct Frame {
  ErfHeader erf;
  Packet packet;
};
static_assert(is_layout<Frame, 16 + 28 + mad_size + 6>);

Mad without_sa_keys(Mad mad) {
  auto header = recast<SaHeader>(mad);
  header.sm_key = 0;
  store(writable_bytes_of(mad), 0, bytes_of(header));
  const std::size_t stride = header.record_words == 0 ? mad_size : std::size_t{8} * header.record_words;
  for (std::size_t offset = sizeof(SaHeader); offset < mad_size; offset += stride)
    std::ranges::fill(key_in(header.common.attribute_id, writable_bytes_of(mad).subspan(offset)), 0);
  return mad;
}

Mad without_keys(Mad mad) {
  if (mad.header.mad_class == MadClass::sa) return without_sa_keys(mad);
  mad.key = 0;
  if (mad.header.mad_class == MadClass::congestion) {
    const auto blank = [&](std::size_t offset) {
      store(writable_bytes_of(mad), data_offset(MadClass::congestion) + offset, Bytes<sizeof(Key)>{});
    };
    if (mad.header.attribute_id == CongestionKeyInfo::id) blank(offsetof(CongestionKeyInfo, cc_key));
    if (mad.header.attribute_id == CongestionNotice::id) blank(offsetof(CongestionNotice, cc_key));
  }
  if (!is_smp(mad.header.mad_class)) return mad;
  auto smp = recast<Smp>(mad);
  const auto blank = [&](std::size_t offset) { std::fill_n(&smp.data[offset], sizeof(Key), 0); };
  if (smp.header.attribute_id == PortInfo::id) blank(offsetof(PortInfo, m_key));
  if (smp.header.attribute_id == SmInfo::id) blank(offsetof(SmInfo, sm_key));
  if (smp.header.attribute_id == Notice::id && recast<Notice>(smp.data).g_or_v.generic.trap_num == bad_m_key_trap) {
    blank(offsetof(Notice, data_details) + offsetof(BadMKeyDetails, mkey));
  }
  // Only as many bytes of the paths as there are hops mean anything; ibsim leaves stale memory in the rest.
  const std::size_t used = std::min<std::size_t>(smp.header.hop_count + 1U, smp.return_path.size());
  std::ranges::fill(std::span(smp.return_path).subspan(used), 0);
  return recast<Mad>(smp);
}

Packet make_packet(Lid source, const Address& destination, const Mad& mad) {
  constexpr std::uint8_t vl15 = 0xf0;
  constexpr unsigned next_is_bth = 2;
  constexpr std::uint8_t ud_send_only = 0x64;
  const bool smp = is_smp(mad.header.mad_class);
  Packet packet{};
  packet.vl_and_version = smp ? vl15 : 0;
  packet.sl_and_next_header = static_cast<std::uint8_t>(unsigned{destination.sl} << 4U | next_is_bth);
  packet.dlid = destination.lid.value;
  packet.length_in_words = sizeof(Packet) / 4;
  packet.slid = source.value;
  packet.opcode = ud_send_only;
  packet.p_key = destination.p_key.value_or(default_p_key);
  packet.destination_qp = destination.qp;
  packet.q_key = smp ? 0 : gsi_q_key;
  packet.source_qp = smp ? 0 : 1;
  packet.mad = without_keys(mad);
  return packet;
}

ErfHeader make_erf_header(const timeval& time) {
  constexpr std::uint8_t infiniband = 21;
  constexpr std::uint8_t varying_length = 0x04;
  const std::uint64_t fraction = (static_cast<std::uint64_t>(time.tv_usec) << 32U) / 1'000'000;
  auto stamp = recast<Bytes<8>>(Be64(static_cast<std::uint64_t>(time.tv_sec) << 32U | fraction));
  std::ranges::reverse(stamp);
  return {stamp, infiniband, varying_length, sizeof(Frame), 0, sizeof(Packet)};
}

/// `--pcap script.tcl`, with the capture's name forgotten, must not cost the script.
void refuse_other_content(const std::string& path) {
  struct stat facts {};
  if (stat(path.c_str(), &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0) return;
  std::array<char, PCAP_ERRBUF_SIZE> reason{};
  pcap_t* earlier = pcap_open_offline(path.c_str(), reason.data());
  if (earlier == nullptr) fail(ErrorKind::file, "{} exists and is no capture, so it is not overwritten", quote(path));
  pcap_close(earlier);
}

/// Ctrl-C breaks off a write to a full pipe. None of so short a record has gone then, and stdio has dropped it.
bool dump_whole(pcap_dumper_t* dumper, const pcap_pkthdr& header, const Frame& frame) {
  for (;;) {
    pcap_dump(reinterpret_cast<u_char*>(dumper), &header, bytes_of(frame).data());
    if (pcap_dump_flush(dumper) == 0) return true;
    if (errno != EINTR) return false;
    std::clearerr(pcap_dump_file(dumper));
  }
}

class Tap : public Transport {
 public:
  Tap(Capture& capture, std::unique_ptr<Transport> inner) : capture_(capture), inner_(std::move(inner)) {}

  const LocalPort& port() const override { return inner_->port(); }
  Time now() const override { return inner_->now(); }

  std::error_code send(const Address& to, std::span<const std::uint8_t> mad, Duration timeout) override {
    capture_.record(own_lid(to), to, mad);
    return inner_->send(to, mad, timeout);
  }

  bool receive(Incoming& incoming, Duration wait) override {
    if (!inner_->receive(incoming, wait)) return false;
    const Address& from = incoming.from;
    const std::uint32_t own_qp = is_smp(load<MadHeader>(incoming.bytes).mad_class) ? 0 : 1;
    if (!incoming.timed_out) capture_.record(from.lid, {own_lid(from), own_qp, from.sl}, incoming.bytes);
    return true;
  }

 private:
  Lid own_lid(const Address& other) const {
    return other.lid.value == Lid::permissive ? other.lid : port().lid.value_or(Lid{});
  }

  Capture& capture_;
  std::unique_ptr<Transport> inner_;
};

}  // namespace

Capture::Capture(const std::string& path, Monitor& monitor)
    : path_(path),
      absolute_path_(std::filesystem::absolute(path)),
      monitor_(monitor),
      pcap_(pcap_open_dead(DLT_ERF, sizeof(Frame)), pcap_close),
      dumper_(nullptr, pcap_dump_close) {
  refuse_other_content(path);
  dumper_.reset(pcap_dump_open(pcap_.get(), path.c_str()));
  if (!dumper_) fail(ErrorKind::file, "cannot write the capture: {}", printable(pcap_geterr(pcap_.get())));
}

std::unique_ptr<Transport> Capture::tap(std::unique_ptr<Transport> inner) {
  return std::make_unique<Tap>(*this, std::move(inner));
}

void Capture::record(Lid source, const Address& destination, std::span<const std::uint8_t> mad) {
  if (failure_) return;
  pcap_pkthdr header{{}, sizeof(Frame), sizeof(Frame)};
  gettimeofday(&header.ts, nullptr);
  const Frame frame{make_erf_header(header.ts), make_packet(source, destination, load<Mad>(mad))};
  if (dump_whole(dumper_.get(), header, frame)) {
    constexpr std::size_t record_header_size = 16;
    whole_size_ = std::max<std::uintmax_t>(whole_size_, sizeof(pcap_file_header)) + record_header_size + sizeof(Frame);
    return;
  }
  failure_ = fmt::format("cannot write {}: {}", quote(path_), describe_errno(errno));
  dumper_.reset();
  // Wireshark objects to half a record. A pipe or a device cannot be cut, and need not be.
  std::error_code ignored;
  std::filesystem::resize_file(absolute_path_, whole_size_, ignored);
  monitor_.warn(*failure_ + "; the capture ends here");
}

}  // namespace ibsh::transport
