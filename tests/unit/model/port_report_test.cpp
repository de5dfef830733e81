#include <regex>

#include "tests/support/fabrics.h"

namespace ibsh {
namespace {

using test::cables;
using test::failure_of;
using test::topology;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string port_report =
    "DR path slid 0; dlid 0; 0,1 -> new Switch {0002c90300000010} portnum 0 lid 0-0 \"\"\n"
    "CA     5  2 0x0002c90300000032 1x ??? - SW     9  2 0x0002c90300000010 ( 'it's' - 'odd' - 'top # 1' )\n"
    "SW     9  3 0x0002c90300000010 4x SDR                                    'top # 1'\n"
    "SW     9  2 0x0002c90300000010 1x ??? - CA     5  2 0x0002c90300000032 ( 'top # 1' - 'it's' - 'odd' )\n"
    "SW     9  1 0x0002c90300000010 4x FDR10 - CA     0  1 0x0002c90300000021 ( 'top # 1' - 'n1 HCA-1' )\n"
    "CA     0  1 0x0002c90300000021 4x FDR10 - SW     9  1 0x0002c90300000010 ( 'n1 HCA-1' - 'top # 1' )\n";

TEST(PortReport, GivesCablesNamesAndLids) {
  const model::Fabric fabric = topology(port_report);
  EXPECT_THAT(cables(fabric), ElementsAre("top # 1/1-n1 HCA-1/1 4xFDR10", "top # 1/2-it's' - 'odd/2 1x?"));
  EXPECT_EQ(fabric.nodes[1].port_count(), 3);
  EXPECT_EQ(fabric.port({1, 0}).lid, Lid{9});
  EXPECT_EQ(fabric.port({0, 2}).lid, Lid{5});
  EXPECT_EQ(fabric.port({2, 1}).lid, std::nullopt);
  EXPECT_EQ(fabric.label(fabric.origin), "n1 HCA-1/1");
}

TEST(PortReport, ReadsTheSamePastedFromAPageOrATerminalLog) {
  EXPECT_EQ(cables(topology(std::regex_replace(port_report, std::regex(" "), "\u00a0"))),
            cables(topology(port_report)));
  EXPECT_EQ(cables(topology("\033[?2004l\r" + port_report.substr(port_report.find("CA ")))),
            cables(topology(port_report)));
}

TEST(PortReport, ReadsTheSameInColour) {
  const std::string coloured =
      std::regex_replace(port_report, std::regex("SW|FDR|top|0010|\\)"), "\033[01;31m\033[K$&\033[m\033[K");
  EXPECT_EQ(cables(topology(coloured)), cables(topology(port_report)));
}

TEST(PortReport, CutShortAnywhereIsRefused) {
  for (std::size_t length = 0; length + 1 < port_report.size(); ++length)
    EXPECT_THAT(failure_of([&] { topology(port_report.substr(0, length)); }), testing::StartsWith("FILE: ")) << length;
}

TEST(PortReport, ReportsEndsThatDisagreeAndRefusesTwoReportsInOne) {
  std::string crossed = port_report;
  crossed.replace(crossed.rfind("9  1"), 4, "9  3");
  const model::Fabric fabric = topology(crossed);
  EXPECT_EQ(cables(fabric), cables(topology(port_report)));
  ASSERT_EQ(fabric.gaps.size(), 1);
  EXPECT_THAT(fabric.gaps[0].what, HasSubstr("but line 6 leads from n1 HCA-1/1 to top # 1/3"));
  EXPECT_THAT(failure_of([&] { topology(port_report + port_report); }), HasSubstr("is already listed at line 2"));
}

}  // namespace
}  // namespace ibsh
