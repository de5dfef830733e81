#include "transport/umad_transport.h"

#include <endian.h>
#include <infiniband/umad.h>
#include <poll.h>

#include <cerrno>
#include <map>

#include "base/error.h"
#include "wire/p_key.h"

namespace ibsh::transport {
namespace {

using namespace std::chrono_literals;

int whole_milliseconds(Duration duration) {
  return static_cast<int>(std::chrono::ceil<std::chrono::milliseconds>(std::max(duration, Duration::zero())).count());
}

/// libibumad returns one blanket code for most failures, and leaves the cause in errno.
int cause_of(int result) { return errno != 0 ? errno : -result; }

/// One open /dev/infiniband/umadN, and its agents.
class UmadFile {
 public:
  explicit UmadFile(const LocalPort& port) : label_(port.label()) {
    errno = 0;
    id_ = umad_open_port(port.device.c_str(), port.number);
    if (id_ >= 0) return;
    const int cause = cause_of(id_);
    if (cause == EACCES || cause == EPERM) {
      fail(ErrorKind::permission, "no permission to open {}. Run as root, or have udev give you /dev/infiniband/umad*",
           label_);
    }
    fail(ErrorKind::no_port, "cannot open {}: {}. Run `modprobe ib_umad`; in a container, pass in /dev/infiniband",
         label_, describe_errno(cause));
  }
  UmadFile(const UmadFile&) = delete;
  UmadFile& operator=(const UmadFile&) = delete;
  ~UmadFile() { umad_close_port(id_); }

  int id() const { return id_; }

  /// An agent without a method mask: it gets the replies to its own requests, and nothing that is the SM's.
  int agent_for(const wire::Mad& mad) {
    const wire::MadHeader& header = mad.header;
    if (const auto found = agents_.find(header.mad_class); found != agents_.end()) return found->second;
    const int code = static_cast<int>(header.mad_class);
    constexpr std::size_t oui_offset = 37;
    auto oui = wire::load<wire::Bytes<3>>(bytes_of(mad), oui_offset);
    const std::uint8_t rmpp_version = header.mad_class == wire::MadClass::sa ? 1 : 0;
    errno = 0;
    const int agent = has_oui(header.mad_class) ? umad_register_oui(id_, code, rmpp_version, oui.data(), nullptr)
                                                : umad_register(id_, code, header.class_version, rmpp_version, nullptr);
    if (agent < 0)
      fail(ErrorKind::no_port, "{} cannot send MADs of class {:#04x}: {}", label_, code,
           describe_errno(cause_of(agent)));
    return agents_[header.mad_class] = agent;
  }

 private:
  std::string label_;
  int id_ = -1;
  std::map<wire::MadClass, int> agents_;
};

class UmadTransport : public Transport {
 public:
  UmadTransport(LocalPort port, const LocalPort* smi, const LocalPort& gsi)
      : port_(std::move(port)), p_keys_(gsi.p_keys), gsi_(gsi) {
    if (smi != nullptr) smi_ = smi->is_same_as(gsi) ? &gsi_ : &separate_smi_.emplace(*smi);
    port_.has_separate_smi = separate_smi_.has_value();
    // The header's size is settled only by the first open.
    buffer_.resize(umad_size() + wire::mad_size);
  }

  ~UmadTransport() override {
    // ibsim's preload crashes if a reply comes after the close. It answers at once, so a short silence is the end.
    try {
      for (Incoming late; awaited_ > 0 && read_within(late, 100ms);) {
      }
    } catch (const Error&) {
      return;  // a port that has failed has no more replies
    }
  }

  const LocalPort& port() const override { return port_; }
  Time now() const override { return std::chrono::steady_clock::now().time_since_epoch(); }
  bool receive(Incoming& incoming, Duration wait) override { return read_within(incoming, wait); }

  std::error_code send(const Address& to, std::span<const std::uint8_t> mad, Duration timeout) override {
    const auto start = wire::load<wire::Mad>(mad);
    const bool is_smp = wire::is_smp(start.header.mad_class);
    if (is_smp && smi_ == nullptr) {
      fail(ErrorKind::no_port,
           "{} may not send subnet management packets; is it a virtual function? Choose another "
           "port with -C and -P",
           port_.label());
    }
    const auto p_key_index = is_smp ? 0 : index_of(to.p_key);
    if (!p_key_index) return {ENOKEY, std::generic_category()};
    UmadFile& file = is_smp ? *smi_ : gsi_;
    const int agent = file.agent_for(start);

    buffer_.resize(std::max(buffer_.size(), umad_size() + mad.size()));
    std::fill_n(buffer_.begin(), umad_size(), 0);
    std::ranges::copy(mad, payload());
    umad_set_addr(buffer_.data(), to.lid.value, static_cast<int>(to.qp), to.sl,
                  is_smp ? 0 : static_cast<int>(wire::gsi_q_key));
    umad_set_pkey(buffer_.data(), *p_key_index);
    errno = 0;
    // No retries in the kernel: only the engine knows whether a request is safe to repeat.
    const int result =
        umad_send(file.id(), agent, buffer_.data(), static_cast<int>(mad.size()), whole_milliseconds(timeout), 0);
    if (result < 0) return {cause_of(result), std::generic_category()};
    if (timeout > Duration::zero()) ++awaited_;
    return {};
  }

 private:
  std::uint8_t* payload() { return static_cast<std::uint8_t*>(umad_get_mad(buffer_.data())); }

  /// The local index of a partition, as a full member if possible.
  std::optional<int> index_of(std::optional<std::uint16_t> wanted) const {
    const std::uint16_t partition = wire::partition_of(wanted.value_or(wire::default_p_key));
    for (const std::uint16_t p_key : {wire::as_full_member(partition), partition}) {
      const auto found = std::ranges::find(p_keys_, p_key);
      if (found != p_keys_.end()) return static_cast<int>(found - p_keys_.begin());
    }
    // Before an SM has filled the table, index 0 is all there is to try.
    return wanted ? std::nullopt : std::optional(0);
  }

  const UmadFile* readable_within(Duration wait) {
    errno = 0;
    if (!separate_smi_) {
      // ibsim's descriptor is fake: only umad_poll, on its own, can wait for it.
      const int result = umad_poll(gsi_.id(), whole_milliseconds(wait));
      if (result == 0) return &gsi_;
      if (result == -ETIMEDOUT || errno == EINTR) return nullptr;
      fail_to_receive(cause_of(result));
    }
    std::array<pollfd, 2> files{{{umad_get_fd(smi_->id()), POLLIN, 0}, {umad_get_fd(gsi_.id()), POLLIN, 0}}};
    if (poll(files.data(), files.size(), whole_milliseconds(wait)) < 0 && errno != EINTR) fail_to_receive(errno);
    if (files[0].revents != 0) return smi_;
    return files[1].revents != 0 ? &gsi_ : nullptr;
  }

  bool read_within(Incoming& incoming, Duration wait) {
    const UmadFile* file = readable_within(wait);
    if (file == nullptr) return false;
    int length = 0;
    for (;;) {
      const int room = length = static_cast<int>(buffer_.size() - umad_size());
      errno = 0;
      const int result = umad_recv(file->id(), buffer_.data(), &length, 0);
      if (result >= 0) break;
      const int cause = cause_of(result);
      if (cause == EAGAIN || cause == EINTR) return false;
      if (cause != ENOSPC || length <= room) fail_to_receive(cause);
      // The message stays queued, and `length` is now its size.
      buffer_.resize(umad_size() + static_cast<std::size_t>(length));
    }
    if (awaited_ > 0) --awaited_;
    const ib_mad_addr_t* source = umad_get_mad_addr(buffer_.data());
    incoming.from = {Lid{be16toh(source->lid)}, be32toh(source->qpn), source->sl};
    incoming.timed_out = umad_status(buffer_.data()) != 0;
    incoming.bytes.assign(payload(), payload() + length);
    return true;
  }

  [[noreturn]] void fail_to_receive(int cause) const {
    fail(ErrorKind::io, "cannot receive on {}: {}", port_.label(), describe_errno(cause));
  }

  LocalPort port_;
  std::vector<std::uint16_t> p_keys_;
  UmadFile gsi_;
  std::optional<UmadFile> separate_smi_;
  UmadFile* smi_ = nullptr;
  std::vector<std::uint8_t> buffer_;
  std::size_t awaited_ = 0;
};

}  // namespace

std::unique_ptr<Transport> open_umad_transport(const LocalPort& port, const LocalPort* smi, const LocalPort& gsi) {
  return std::make_unique<UmadTransport>(port, smi, gsi);
}

}  // namespace ibsh::transport
