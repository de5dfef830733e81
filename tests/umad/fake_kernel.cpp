#include "tests/umad/fake_kernel.h"

#include <sys/eventfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <utility>

namespace ibsh::test {

FakeKernel& kernel() {
  static FakeKernel state;
  return state;
}

}  // namespace ibsh::test

namespace {

using ibsh::test::FakeKernel;
using ibsh::test::kernel;

int failing(int blanket_code, int cause) {
  errno = cause;
  return -blanket_code;
}

ib_user_mad* header_of(void* umad) { return static_cast<ib_user_mad*>(umad); }

int add_agent(int file_id, FakeKernel::Agent agent) {
  FakeKernel::File& file = kernel().files.at(file_id);
  const bool is_smp = (agent.mad_class & 0x7f) == 1;
  if (is_smp && (file.port.link_layer != "InfiniBand" || (file.port.capabilities & 0x400U) != 0))
    return failing(EPERM, EPROTONOSUPPORT);
  if (agent.has_oui != (agent.mad_class >= 0x30 && agent.mad_class <= 0x4f)) return failing(EPERM, EINVAL);
  file.agents.push_back(agent);
  return static_cast<int>(file.agents.size() - 1);
}

}  // namespace

int umad_init() { return 0; }
size_t umad_size() { return kernel().has_opened ? 64 : 56; }
void* umad_get_mad(void* umad) { return static_cast<std::uint8_t*>(umad) + umad_size(); }
int umad_status(void* umad) { return static_cast<int>(header_of(umad)->status); }
ib_mad_addr_t* umad_get_mad_addr(void* umad) { return &header_of(umad)->addr; }
int umad_get_fd(int portid) { return portid; }

umad_device_node* umad_get_ca_device_list() {
  umad_device_node* list = nullptr;
  std::set<std::string> listed;
  for (const FakeKernel::Port& port : kernel().ports) {
    if (listed.insert(port.device).second) list = new umad_device_node{list, port.device.c_str()};
  }
  return list;
}

void umad_free_ca_device_list(umad_device_node* head) {
  while (head != nullptr) {
    const umad_device_node* done = head;
    head = head->next;
    delete done;
  }
}

int umad_get_ca(const char* ca_name, umad_ca_t* ca) {
  for (FakeKernel::Port& port : kernel().ports) {
    if (port.device != ca_name) continue;
    auto* entry = new umad_port_t{.portnum = port.number,
                                  .sm_lid = port.sm_lid,
                                  .sm_sl = port.sm_sl,
                                  .state = port.state,
                                  .phys_state = port.phys_state,
                                  .capmask = htobe32(port.capabilities),
                                  .port_guid = htobe64(port.guid),
                                  .pkeys_size = static_cast<unsigned>(port.p_keys.size()),
                                  .pkeys = port.p_keys.data()};
    port.device.copy(entry->ca_name, UMAD_CA_NAME_LEN - 1);
    port.link_layer.copy(entry->link_layer, UMAD_CA_NAME_LEN - 1);
    ca->ports[port.number] = entry;
  }
  return 0;
}

int umad_release_ca(umad_ca_t* ca) {
  for (const umad_port_t* port : ca->ports) delete port;
  return 0;
}

int umad_open_port(const char* ca_name, int portnum) {
  if (kernel().open_errno != 0) return failing(EIO, kernel().open_errno);
  kernel().has_opened = true;
  const int file_id = eventfd(0, EFD_SEMAPHORE | EFD_NONBLOCK);
  kernel().files[file_id].port = *std::ranges::find_if(
      kernel().ports, [&](const auto& port) { return port.device == ca_name && port.number == portnum; });
  return file_id;
}

int umad_close_port(int portid) {
  kernel().files.erase(portid);
  return close(portid);
}

// NOLINTNEXTLINE(readability-non-const-parameter): libibumad's own signature
int umad_register(int portid, int mgmt_class, int /*mgmt_version*/, uint8_t rmpp_version, long* method_mask) {
  return method_mask != nullptr ? failing(EPERM, EINVAL) : add_agent(portid, {mgmt_class, rmpp_version, false});
}

// NOLINTNEXTLINE(modernize-avoid-c-arrays): libibumad's own signature
int umad_register_oui(int portid, int mgmt_class, uint8_t rmpp_version, uint8_t /*oui*/[3],
                      long /*method_mask*/[16 / sizeof(long)]) {
  return add_agent(portid, {mgmt_class, rmpp_version, true});
}

int umad_set_addr(void* umad, int dlid, int dqp, int sl, int qkey) {
  header_of(umad)->addr = {.qpn = htobe32(static_cast<std::uint32_t>(dqp)),
                           .qkey = htobe32(static_cast<std::uint32_t>(qkey)),
                           .lid = htobe16(static_cast<std::uint16_t>(dlid)),
                           .sl = static_cast<std::uint8_t>(sl)};
  return 0;
}

int umad_set_pkey(void* umad, int pkey_index) {
  header_of(umad)->addr.pkey_index = static_cast<std::uint16_t>(pkey_index);
  return 0;
}

int umad_send(int portid, int agentid, void* umad, int length, int timeout_ms, int retries) {
  FakeKernel::File& file = kernel().files.at(portid);
  const auto* request = static_cast<const std::uint8_t*>(umad_get_mad(umad));
  std::vector<std::uint8_t> mad(request, request + length);
  const bool leaves_by_another_port = mad[1] == 0x81 && mad[7] > 0 && std::cmp_not_equal(mad[129], file.port.number);
  if (std::cmp_not_equal(file.agents.at(static_cast<std::size_t>(agentid)).mad_class, mad[1]) || leaves_by_another_port)
    return failing(EIO, EINVAL);
  kernel().sends.push_back({file.port.device, header_of(umad)->addr, timeout_ms, retries});
  if (timeout_ms <= 0) return 0;

  std::fill_n(&mad[8], 4, 0x5a);
  const bool is_lost = kernel().requests_to_lose-- > 0 || (kernel().loses && kernel().loses(mad, timeout_ms));
  if (!is_lost) mad[3] = 0x81;
  mad.resize(is_lost ? 24 : kernel().reply_size, 0x77);
  if (!is_lost && kernel().answer) kernel().answer(mad);
  file.queue.push_back({is_lost ? ETIMEDOUT : 0U, mad});
  return eventfd_write(portid, 1);
}

int umad_poll(int portid, int /*timeout_ms*/) {
  if (kernel().polls_to_interrupt-- > 0) return failing(EIO, EINTR);
  return kernel().files.at(portid).queue.empty() ? -ETIMEDOUT : 0;
}

int umad_recv(int portid, void* umad, int* length, int /*timeout_ms*/) {
  auto& queue = kernel().files.at(portid).queue;
  if (queue.empty()) return failing(EAGAIN, EAGAIN);
  const int room = *length;
  *length = static_cast<int>(queue.front().mad.size());
  if (room < *length) return failing(ENOSPC, ENOSPC);
  header_of(umad)->status = queue.front().status;
  std::ranges::copy(queue.front().mad, static_cast<std::uint8_t*>(umad_get_mad(umad)));
  queue.pop_front();
  eventfd_t taken = 0;
  return eventfd_read(portid, &taken);
}
