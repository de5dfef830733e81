// A LID may pass to another node between the lookup of a target and the write.

#include <gmock/gmock.h>

#include "access/buses.h"
#include "collect/clear_counters.h"
#include "commands/source.h"
#include "commands/vendor_device.h"
#include "model/target.h"
#include "readings/counters.h"
#include "tests/support/fabrics.h"

namespace ibsh::test {
namespace {

class WriteTarget : public testing::Test {
 protected:
  std::uint64_t changes() { return session.engine().statistics().changes; }
  commands::Device device(std::string_view name) { return locate(session, name, commands::Purpose::change); }

  Monitor monitor;
  commands::Session session{{.simulate = true}, monitor};
};

TEST_F(WriteTarget, ASetIsNotSentToAnotherNode) {
  const mgmt::SmpClient smp = device("leaf2").smp.for_changing(device("leaf3").guid());
  EXPECT_THAT(failure_of([&] { smp.set(0, wire::LedInfo{}); }), testing::HasSubstr("now leads to another node"));
  EXPECT_EQ(changes(), 0);
}

TEST_F(WriteTarget, NorIsTheOrderToClearCounters) {
  model::Fabric fabric = read_fabric(session, {readings::Counters::topic});
  const auto port_of = [&](std::string_view name) {
    return model::PortRef{model::resolve(fabric, model::Target::parse(name)).node, 1};
  };
  fabric.port(port_of("host2")).lid = fabric.port(port_of("host3")).lid;
  collect::clear_counters(session.engine(), fabric, std::array{port_of("host2")});
  ASSERT_EQ(fabric.unread.size(), 1);
  EXPECT_THAT(fabric.unread.front().why, testing::HasSubstr("now leads to another node"));
  EXPECT_EQ(changes(), 0);
}

TEST_F(WriteTarget, ALongWriteAsksAgainWhoseTheLidIs) {
  access::Bus bus = access::i2c_bus(endpoint_of(session, device("leaf4")), {1, 0x56});
  bus.guid = device("leaf3").guid();
  EXPECT_THAT(failure_of([&] { write_bus(context_of(session), bus, 0, access::Content(48), false); }),
              testing::HasSubstr("The 16 bytes at 0x10 were not sent"));
  EXPECT_EQ(changes(), 1);
}

}  // namespace
}  // namespace ibsh::test
