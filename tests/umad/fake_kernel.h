#pragma once

// libibumad as it behaves on hardware, where that differs from ibsim: see docs/hardware.md.

#include <infiniband/umad.h>

#include <deque>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace ibsh::test {

struct FakeKernel {
  struct Port {
    std::string device;
    int number = 1;
    std::uint64_t guid = 0x11;
    unsigned state = 4;
    unsigned phys_state = 5;
    std::string link_layer = "InfiniBand";
    std::uint32_t capabilities = 0;
    std::vector<std::uint16_t> p_keys{0xffff};
    unsigned sm_lid = 0;
    unsigned sm_sl = 0;
  };

  struct Send {
    std::string device;
    ib_mad_addr_t address;
    int timeout_ms;
    int retries;
  };

  struct Agent {
    int mad_class;
    int rmpp_version;
    bool has_oui;
  };

  struct Message {
    std::uint32_t status;
    std::vector<std::uint8_t> mad;
  };

  struct File {
    Port port;
    std::vector<Agent> agents;
    std::deque<Message> queue;
  };

  std::vector<Port> ports;
  int open_errno = 0;
  std::size_t reply_size = 256;
  /// Turns a request into its reply; else the reply is the request, at `reply_size`.
  std::function<void(std::vector<std::uint8_t>& mad)> answer;
  std::function<bool(std::span<const std::uint8_t> mad, int timeout_ms)> loses;
  int requests_to_lose = 0;
  int polls_to_interrupt = 0;

  bool has_opened = false;
  std::map<int, File> files;
  std::vector<Send> sends;
};

FakeKernel& kernel();

}  // namespace ibsh::test
