// Has the SA put the local port into multicast groups, as IPoIB would: multicast_join GROUP...
// A group is a number; the first to join creates it.

#include <infiniband/mad.h>

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace {

bool join(const ibmad_port* port, ib_portid_t* sm, std::uint8_t group, ibmad_gid_t own_gid) {
  constexpr std::uint64_t gids_and_what_creates_a_group = 0x130c7;
  std::array<std::uint8_t, IB_MAD_SIZE> record{};
  std::array<std::uint8_t, 16> group_gid{0xff, 0x12, 0x40, 0x1b, 0xff, 0xff};
  group_gid.back() = group;
  mad_set_array(record.data(), 0, IB_SA_MCM_MGID_F, group_gid.data());
  mad_set_array(record.data(), 0, IB_SA_MCM_PORTGID_F, own_gid);
  mad_set_field(record.data(), 0, IB_SA_MCM_QKEY_F, 0xb1b);
  mad_set_field(record.data(), 0, IB_SA_MCM_PKEY_F, 0xffff);
  mad_set_field(record.data(), 0, IB_SA_MCM_JOIN_STATE_F, 1);
  ib_sa_call_t call{};
  call.method = IB_MAD_METHOD_SET;
  call.attrid = IB_SA_ATTR_MCRECORD;
  call.mask = gids_and_what_creates_a_group;
  return sa_rpc_call(port, record.data(), sm, &call, 5000) != nullptr;
}

}  // namespace

int main(int argc, char** argv) {
  std::array<int, 3> classes{IB_SMI_CLASS, IB_SMI_DIRECT_CLASS, IB_SA_CLASS};
  ibmad_port* port = mad_rpc_open_port(nullptr, 0, classes.data(), classes.size());
  ib_portid_t sm{};
  ib_portid_t self{};
  int number = 0;
  ibmad_gid_t gid{};
  if (port == nullptr || ib_resolve_smlid_via(&sm, 0, port) < 0 || ib_resolve_self_via(&self, &number, &gid, port) < 0)
    return 1;
  for (const char* group : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    if (!join(port, &sm, static_cast<std::uint8_t>(std::stoul(group)), gid)) return 1;
  }
  mad_rpc_close_port(port);
  return 0;
}
