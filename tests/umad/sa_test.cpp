// The SA's tables as the kernel hands them over, which ibsim cannot show.

#include "wire/sa.h"
#include "commands/dispatch.h"
#include "tests/support/fabrics.h"
#include "tests/umad/fake_kernel.h"

namespace ibsh::test {
namespace {

using namespace wire;

class UmadSa : public testing::Test {
 protected:
  UmadSa() { kernel() = {.ports = {{.device = "mlx5_0", .sm_lid = 7, .sm_sl = 3}}}; }

  /// Has the SA answer with this many NodeRecords, whose LIDs count from 1.
  static void serve(std::size_t count, std::size_t stride = 112, std::size_t bytes_missing = 0) {
    kernel().answer = [=](std::vector<std::uint8_t>& mad) {
      auto header = load<SaHeader>(mad);
      const std::size_t size = sizeof(header) + (count * stride);
      header.rmpp_flags = rmpp::active | rmpp::first | (size <= mad_size ? rmpp::last : 0);
      header.record_words = static_cast<std::uint16_t>(count == 0 ? 0 : stride / 8);
      mad.assign(size - bytes_missing, 0);
      store(mad, 0, bytes_of(header));
      for (std::size_t i = 0; i < count; ++i)
        store(mad, sizeof(header) + (i * stride), bytes_of(Be16(static_cast<std::uint16_t>(i + 1))));
    };
  }

  List nodes() { return *commands::run(session, std::array<std::string, 2>{"sa", "node"}).value.as<List>(); }

  Monitor monitor;
  commands::Session session{{}, monitor};
};

TEST_F(UmadSa, ReadsTablesOfAnySizeThroughEnospc) {
  for (const std::size_t count : {1U, 2U, 0U, 5000U, 3U}) {
    serve(count);
    const List rows = nodes();
    ASSERT_EQ(rows.size(), count);
    for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(*rows[i].find("lid")->as<std::uint64_t>(), i + 1);
    EXPECT_TRUE(session.problems().empty());
  }
}

TEST_F(UmadSa, FollowsTheSasOwnSpacing) {
  serve(9, 128);
  EXPECT_EQ(*nodes().at(8).find("lid")->as<std::uint64_t>(), 9);
  serve(9, 112, 4);
  EXPECT_EQ(nodes().size(), 9) << "the last record needs no padding";
}

TEST_F(UmadSa, RefusesATableBeyondTheLimit) {
  serve(2'000'001, 8);
  EXPECT_THAT([&] { nodes(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("over 2000000 NodeRecords")));
  serve(2);
  EXPECT_EQ(nodes().size(), 2);
}

TEST_F(UmadSa, AsksAtTheSmsLidAndSl) {
  serve(1);
  nodes();
  const ib_mad_addr_t address = kernel().sends.back().address;
  EXPECT_EQ(std::tuple(be16toh(address.lid), be32toh(address.qpn), address.sl), std::tuple(7, 1U, 3));
}

TEST_F(UmadSa, WaitsLongerForATableOnceTheSaHasShownThatItIsThere) {
  serve(3);
  kernel().loses = [](std::span<const std::uint8_t> mad, int timeout_ms) {
    return load<MadHeader>(mad).method == Method::get_table && timeout_ms < 5000;
  };
  EXPECT_EQ(nodes().size(), 3);
  EXPECT_EQ(kernel().sends.back().timeout_ms, 10'000);
}

}  // namespace
}  // namespace ibsh::test
