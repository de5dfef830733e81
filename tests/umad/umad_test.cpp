#include "commands/dispatch.h"
#include "mgmt/pma.h"
#include "mgmt/smp.h"
#include "tests/support/fabrics.h"
#include "tests/umad/fake_kernel.h"

namespace ibsh::test {
namespace {

using testing::HasSubstr;
using wire::Method;

engine::Request smp() { return mgmt::smp_request(Lid{5}, Method::get, wire::NodeInfo::id); }
engine::Request gmp() { return mgmt::read_pma_capabilities(Lid{5}); }

class Umad : public testing::Test {
 protected:
  Umad() { kernel() = {.ports = {{"mlx5_0"}}}; }

  engine::Engine& open(transport::PortChoice choice = {}) {
    return session.emplace(commands::SessionOptions{std::move(choice)}, monitor).engine();
  }
  std::string chosen(const transport::PortChoice& choice = {}) {
    std::string label;
    const std::string failure = failure_of([&] { label = open(choice).port().label(); });
    return label.empty() ? failure : label;
  }

  Monitor monitor;
  std::optional<commands::Session> session;
};

TEST_F(Umad, DefaultsToTheFirstUsableInfinibandPort) {
  kernel().ports = {{.device = "hfi1_0"},
                    {.device = "mlx5_0", .link_layer = "Ethernet"},
                    {.device = "mlx5_1", .state = 1, .phys_state = 2},
                    {.device = "mlx5_2", .guid = 0x22, .capabilities = 0x400},
                    {.device = "mlx5_3", .state = 2},
                    {.device = "mlx5_4", .state = 1, .phys_state = 3},
                    {.device = "mlx5_4", .number = 2},
                    {.device = "mlx5_10"}};
  EXPECT_EQ(chosen(), "mlx5_4/2");
  EXPECT_EQ(chosen({"mlx5_3"}), "mlx5_3/1");
  EXPECT_EQ(chosen({std::nullopt, 1}), "mlx5_10/1");
  EXPECT_THAT(chosen({"mlx5_0"}), HasSubstr("does not run InfiniBand"));
  EXPECT_THAT(chosen({"mlx4_0"}), HasSubstr("Choose from: hfi1_0/1 (Omni-Path, Active), mlx5_0/1 (Ethernet, Active)"));
  kernel().ports.resize(5);
  EXPECT_EQ(chosen(), "mlx5_3/1") << "without an SM, a link is enough";
}

TEST_F(Umad, EachObstacleSaysWhatToDo) {
  kernel().open_errno = EACCES;
  EXPECT_THAT(chosen(), HasSubstr("PERMISSION: no permission to open mlx5_0/1. Run as root"));
  kernel().open_errno = ENOENT;
  EXPECT_THAT(chosen(), HasSubstr("No such file or directory. Run `modprobe ib_umad`"));
  kernel() = {.ports = {{.device = "mlx5_0", .link_layer = "Ethernet"}}};
  EXPECT_THAT(chosen(), HasSubstr("NO_PORT: no local port runs InfiniBand"));
  kernel().ports.clear();
  EXPECT_THAT(chosen(), HasSubstr("NO_PORT: no InfiniBand device was found"));
}

TEST_F(Umad, ADownPortStopsASweepBeforeItSends) {
  kernel().ports = {{.device = "mlx5_0", .state = 1, .phys_state = 2}};
  open();
  EXPECT_THAT(failure_of([&] { commands::run(*session, std::array{std::string("discover")}); }),
              HasSubstr("PORT_DOWN: the local port mlx5_0/1 is down (Polling). Check its cable"));
  EXPECT_TRUE(kernel().sends.empty());
}

TEST_F(Umad, AddressesSmpsAndGmpsAsTheKernelNeeds) {
  kernel().ports[0].p_keys = {0x8001, 0x7fff, 0xffff};
  engine::Engine& engine = open();
  ASSERT_TRUE(engine.call(smp()).ok());
  ASSERT_TRUE(engine.call(gmp()).ok());
  const auto& sends = kernel().sends;
  EXPECT_EQ(std::tuple(sends[0].address.qpn, sends[0].address.pkey_index), std::tuple(0U, 0));
  EXPECT_EQ(std::tuple(be32toh(sends[1].address.qpn), be32toh(sends[1].address.qkey), sends[1].address.pkey_index),
            std::tuple(1U, 0x80010000U, 2));
  EXPECT_EQ(std::tuple(be16toh(sends[1].address.lid), sends[1].timeout_ms, sends[1].retries), std::tuple(5, 500, 0));
}

TEST_F(Umad, FindsALimitedMembershipAndARedirectsPartition) {
  kernel().ports[0].p_keys = {0, 0x8001, 0x7fff};
  engine::Engine& engine = open();
  engine::Request request = gmp();
  engine.call(request);
  EXPECT_EQ(kernel().sends.back().address.pkey_index, 2);
  request.to.p_key = 0x8001;
  engine.call(request);
  EXPECT_EQ(kernel().sends.back().address.pkey_index, 1);
  request.to.p_key = 0x8002;
  EXPECT_EQ(engine.call(request).outcome, engine::Outcome::not_sent);
}

TEST_F(Umad, UsesTwoDevicesWhereSmiAndGsiAreSeparate) {
  kernel().ports = {{.device = "mlx5_0", .capabilities = 0x400}, {.device = "smi0"}};
  for (const char* device : {"mlx5_0", "smi0"}) {
    engine::Engine& engine = open({device});
    EXPECT_TRUE(engine.call(smp()).ok());
    EXPECT_EQ(kernel().sends.back().device, "smi0");
    EXPECT_TRUE(engine.call(gmp()).ok());
    EXPECT_EQ(kernel().sends.back().device, "mlx5_0");
  }
}

TEST_F(Umad, ASeparateSmiSendsToALidByDirectedRoute) {
  kernel().ports = {{.device = "mlx5_0", .capabilities = 0x400}, {.device = "smi0"}};
  engine::Engine& engine = open();
  ASSERT_TRUE(engine.uses_directory());
  engine::LidDirectory directory;
  directory.add({Lid{12}, Lid{13}, Guid{1}, DirectedRoute().then(1).then(7)});
  engine.set_directory(directory);
  const engine::Reply reply = engine.call(mgmt::smp_request(Lid{13}, wire::Method::get, wire::NodeInfo::id));
  ASSERT_TRUE(reply.ok());
  EXPECT_EQ(to_string(route_of(wire::load<wire::Smp>(reply.bytes))), "dr:0,1,7");
  EXPECT_EQ(wire::load<wire::MadHeader>(reply.bytes).mad_class, wire::MadClass::directed_smp);
}

TEST_F(Umad, APortWithoutSmiStillSendsGmps) {
  kernel().ports[0].capabilities = 0x400;
  engine::Engine& engine = open();
  EXPECT_THAT(failure_of([&] { engine.call(smp()); }), HasSubstr("may not send subnet management packets"));
  EXPECT_TRUE(engine.call(gmp()).ok());
}

TEST_F(Umad, GrowsItsBufferForALongReply) {
  engine::Engine& engine = open();
  for (const std::size_t size : {100'000U, 200U, 256U, 300'000U}) {
    kernel().reply_size = size;
    EXPECT_EQ(engine.call(gmp()).bytes.size(), size);
  }
}

TEST_F(Umad, RegistersTheSaWithRmppAndVendorRange2WithAnOui) {
  engine::Engine& engine = open();
  for (const unsigned mad_class : {0x03U, 0x30U}) {
    engine::Request request = gmp();
    request.mad.header.mad_class = static_cast<wire::MadClass>(mad_class);
    EXPECT_TRUE(engine.call(request).ok());
  }
  EXPECT_EQ(kernel().files.begin()->second.agents[0].rmpp_version, 1);
}

TEST_F(Umad, SurvivesTimeoutsAndSignals) {
  kernel().requests_to_lose = 2;
  kernel().polls_to_interrupt = 2;
  EXPECT_TRUE(open().call(smp()).ok());
  EXPECT_EQ(kernel().sends.size(), 3);
}

TEST_F(Umad, ReportsErrnoRatherThanTheBlanketCode) {
  const engine::Reply reply = open().call(mgmt::smp_request(DirectedRoute().then(2), Method::get, wire::NodeInfo::id));
  EXPECT_EQ(reply.send_error, std::errc::invalid_argument);
}

TEST_F(Umad, ATrapAwaitsNothing) {
  EXPECT_TRUE(open().call(mgmt::smp_request(Lid{1}, Method::trap, 2)).ok());
  EXPECT_EQ(kernel().sends.back().timeout_ms, 0);
}

}  // namespace
}  // namespace ibsh::test
