// The most MADs a second that any program gets from the port: it keeps a window full, and reads no reply.
//
//   floor WINDOW COUNT

#include <infiniband/umad.h>

#include <cstdlib>
#include <vector>

#include "base/number.h"
#include "mgmt/smp.h"

int main(int argc, char** argv) {
  using namespace ibsh;
  constexpr int timeout_ms = 1000;
  const std::uint64_t window = argc == 3 ? try_parse_number(argv[1]).value_or(0) : 0;
  const std::uint64_t count = argc == 3 ? try_parse_number(argv[2]).value_or(0) : 0;
  const int port = umad_open_port(nullptr, 0);
  const int agent = umad_register(port, static_cast<int>(wire::MadClass::directed_smp), 1, 0, nullptr);
  if (window == 0 || agent < 0) return EXIT_FAILURE;

  wire::Mad mad = mgmt::smp_request(DirectedRoute().then(1), wire::Method::get, wire::PortInfo::id, 1).mad;
  std::vector<std::uint8_t> out(umad_size() + wire::mad_size);
  std::vector<std::uint8_t> in(out.size());
  umad_set_addr(out.data(), Lid::permissive, 0, 0, 0);
  for (std::uint32_t sent = 0, received = 0; received < count; ++received) {
    while (sent < count && sent - received < window) {
      mad.header.transaction_id = ++sent;
      wire::store(out, umad_size(), bytes_of(mad));
      if (umad_send(port, agent, out.data(), wire::mad_size, timeout_ms, 0) < 0) return EXIT_FAILURE;
    }
    int length = wire::mad_size;
    if (umad_recv(port, in.data(), &length, timeout_ms) < 0 || umad_status(in.data()) != 0) return EXIT_FAILURE;
  }
  return umad_close_port(port) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
