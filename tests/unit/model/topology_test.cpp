#include <regex>

#include "model/node_names.h"
#include "model/target.h"
#include "tests/support/fabrics.h"

namespace ibsh {
namespace {

using test::cables;
using test::failure_of;
using test::topology;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string report =
    "#\n# Topology file: generated on Fri Jan  2 10:00:00 2026\n#\n"
    "# Initiated from node 0002c90300000020 port 0002c90300000022\n\n"
    "vendid=0x2c9\ndevid=0xd2f0\nsysimgguid=0x2c90300000010\nswitchguid=0x2c90300000010(2c90300000010)\n"
    "Switch\t40 \"S-0002c90300000010\"\t\t# \"MF0;top:MQM8700/U1\" enhanced port 0 lid 9 lmc 0\n"
    "[1]\t\"H-0002c90300000020\"[2](2c90300000022) \t\t# \"say \"4xSDR\" # lid 3\" lid 4 4xHDR\n"
    "[2][ext 6]\t\"H-0002c90300000030\"[1](2c90300000031) \t\t# \"n2 HCA-1\" lid 65535 2xEDR\n\n"
    "vendid=0x2c9\ndevid=0x101b\nsysimgguid=0x2c90300000020\ncaguid=0x2c90300000020\n"
    "Ca\t2 \"H-0002c90300000020\"\t\t# \"say \"4xSDR\" # lid 3\"\n"
    "[2](2c90300000022) \t\"S-0002c90300000010\"[1]\t\t# lid 4 lmc 2 \"MF0;top:MQM8700/U1\" lid 9 4xHDR\n\n"
    "vendid=0x2c9\ndevid=0x101b\nsysimgguid=0x2c90300000030\ncaguid=0x2c90300000030\n"
    "Ca\t1 \"H-0002c90300000030\"\t\t# \"n2 HCA-1\"\n"
    "[1](2c90300000031) \t\"S-0002c90300000010\"[2][ext 6]\t\t# lid 65535 lmc 0 \"MF0;top:MQM8700/U1\" lid 9 2xEDR\n";

std::string edited(const char* pattern, const char* replacement) {
  return std::regex_replace(report, std::regex(pattern), replacement);
}

void expect_the_report(const std::string& text) {
  const model::Fabric fabric = topology(text);
  EXPECT_THAT(cables(fabric), ElementsAre("MF0;top:MQM8700/U1/1-say \"4xSDR\" # lid 3/2 4xHDR",
                                          "MF0;top:MQM8700/U1/2-n2 HCA-1/1 2xEDR"));
  EXPECT_EQ(fabric.origin, (model::PortRef{1, 2}));
  EXPECT_EQ(fabric.nodes[0].guid, Guid{0x2c90300000010});
  EXPECT_EQ(fabric.port({0, 0}).lid, Lid{9});
  EXPECT_EQ(fabric.port({1, 2}).lid, Lid{4});
  EXPECT_EQ(fabric.port({1, 2}).lmc, 2);
  EXPECT_EQ(fabric.port({2, 1}).lid, std::nullopt);
}

TEST(Topology, ReadsAReportAsPeopleSaveIt) {
  expect_the_report(report);
  expect_the_report(report.substr(0, report.size() - 1));
  expect_the_report("\xef\xbb\xbf" + edited("\n", "\r\n"));
  expect_the_report(edited("\t", "    "));
  expect_the_report(edited("\t", ""));
  expect_the_report(edited("[\t ]", "\u00a0"));
  expect_the_report(edited("\n", "\r"));
  expect_the_report(edited("[0-9]+|Switch", "\033[01;31m\033[K$&\033[m\033[K"));
  expect_the_report(edited("\n+", "\n"));
  expect_the_report(edited("\n", "\n\n  "));
  expect_the_report(edited("Switch", "SWITCH"));
  expect_the_report(edited("\n\\[2\\]\\[", "\nibwarn: [812] _do_madrpc: recv failed: Connection timed out\n[2]["));
  expect_the_report(
      "=~=~= PuTTY log 2026.01.02 =~=~=\nSwitch maintenance at 9. Call \"ops\"\ndo not reboot\n[root@sm ~]# "
      "ibnetdiscover\n\033[?2004l\r" +
      report + "[1]+  Done  sleep 9\n[root@sm ~]# ");
}

TEST(Topology, RefusesAReportCutAtAnyByte) {
  const std::size_t first_node = report.find("vendid=") + 7;
  for (std::size_t length = 0; length < report.size() - 1; ++length) {
    EXPECT_THAT(failure_of([&] { topology(report.substr(0, length)); }),
                HasSubstr(length < first_node ? "describes no node" : "test.net, line "))
        << length;
  }
}

TEST(Topology, NamesTheLineOfEachFault) {
  const auto fault = [](const std::string& text) { return failure_of([&] { topology(text); }); };
  EXPECT_THAT(fault("Switch 4 \"s\"\n[1] \"h\"[1] # 2xEDR\nCa 1 \"h\"\n[1] \"s\"[1] # 2xFDR\n"),
              HasSubstr("line 2: the ends of a cable disagree: this line and line 4 have 2xEDR and 2xFDR"));
  EXPECT_THAT(
      fault("Switch 4 \"s\"\n[1] \"h\"[1]\nCa 1 \"h\"\n[1] \"s\"[2]\n"),
      HasSubstr(
          "line 2: the ends of a cable disagree: \"s\"[1] leads to \"h\"[1], but line 4 leads from there to \"s\"[2]"));
  EXPECT_THAT(fault("Switch 4 \"s\"\n[5] \"h\"[1]\n"), HasSubstr("line 2: \"s\" has 4 ports, so no port 5"));
  EXPECT_THAT(fault("Switch 4 \"s\"\n[1] \"s\"[2]\n[1] \"s\"[3]\n"),
              HasSubstr("line 3: \"s\"[1] is already cabled at line 2"));
  EXPECT_THAT(fault("Ca 1 \"h\"\nCa 1 \"h\"\n"), HasSubstr("line 2: \"h\" is already described at line 1"));
  EXPECT_THAT(fault("Switch 300 \"s\"\n"), HasSubstr("line 1: number of ports: \"300\""));
  EXPECT_THAT(fault("Switch 4 \"s\"\n[1] \"s\"[1] # 4xHRD\n"), HasSubstr("line 2: \"4xhrd\" is no link rate"));
  EXPECT_THAT(fault("[1] \"s\"[1]\n"), HasSubstr("line 1: this cable belongs to no node"));
  EXPECT_THAT(fault("include \"more.net\"\n"), HasSubstr("line 1: ibsim's \"include\" lines are not supported"));
}

TEST(Topology, LeavesARateThatIsNotGivenUnknown) {
  EXPECT_THAT(cables(topology("Switch 4 \"s\"\n[1] \"s\"[2]\n[2] \"s\"[1]\n[3] \"s\"[3] # 4x???\n")),
              ElementsAre("s/1-s/2 ??", "s/3-s/3 4x?"));
}

class Warnings : public Monitor {
 public:
  void warn(std::string_view message) override { messages.emplace_back(message); }
  std::vector<std::string> messages;
};

TEST(NodeNames, MayBePastedFromAPage) {
  Monitor monitor;
  const model::NodeNames names({"map", "\u00a0\n\u00a0 0x1\u00a0\"rack\u00a01\"\n"}, monitor);
  EXPECT_EQ(names.name(Guid{1}, ""), "rack 1");
}

TEST(NodeNames, MayHoldQuotesAndHashes) {
  Monitor monitor;
  const model::NodeNames names({"map", "0x1 \"say \"hi\" #1\"\r0x2 \"19\" rack\"\r"}, monitor);
  EXPECT_EQ(names.name(Guid{1}, ""), "say \"hi\" #1");
  EXPECT_EQ(names.name(Guid{2}, ""), "19\" rack");
}

TEST(NodeNames, ComeFromTheMapThenTheDescriptionThenTheGuid) {
  Warnings warnings;
  const model::NodeNames names(
      {"map", "# site\r\n0x1 plain(name)  # note\r\n\r\n0X2\t\"a #b# \"c\"\" # \"note\"\n0x3 # nothing\n0x1 again\n"},
      warnings);
  EXPECT_EQ(names.name(Guid{1}, "other"), "plain(name)");
  EXPECT_EQ(names.name(Guid{2}, "other"), "a #b# \"c\"");
  EXPECT_EQ(names.name(Guid{3}, "caf\xe9\033[2J"), "caf\\xe9\\x1b[2J");
  EXPECT_EQ(names.name(Guid{4}, " "), "0x0000000000000004");
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("line 5"), HasSubstr("line 6")));
  EXPECT_THAT(failure_of([&] {
                model::NodeNames({"map", "\nleaf1 0x1\n"}, warnings);
              }),
              HasSubstr("map, line 2: expected a GUID"));
}

std::string resolved(const model::Fabric& fabric, std::string_view text) {
  std::string place;
  const std::string failure = failure_of([&] {
    const model::Match match = model::resolve(fabric, model::Target::parse(text));
    place = match.port ? fmt::format("{} port {}", match.node, *match.port) : std::to_string(match.node);
  });
  return place.empty() ? failure : place;
}

TEST(Target, TakesEveryFormOfAddress) {
  const model::Fabric fabric = topology(report);
  for (const char* text :
       {"MF0;top:MQM8700/U1/7", "top/7", "9/7", "0x9/7", "lid:9/7", "0x0002c90300000010/7", "0002c90300000010/7",
        "0002:c903:0000:0010/7", "fe80::2:c903:0:10/7", "0xfe80000000000000:0x0002c90300000010/7", "dr:0,2/7"}) {
    EXPECT_EQ(resolved(fabric, text), "0 port 7") << text;
  }
  EXPECT_EQ(resolved(fabric, "n2"), "2");
  EXPECT_EQ(resolved(fabric, "7"), "1 port 2") << "within the LMC range";
  EXPECT_EQ(resolved(fabric, "0x2c90300000022"), "1 port 2");
}

TEST(Target, SaysWhatIsWrong) {
  const model::Fabric fabric = topology(report);
  EXPECT_EQ(resolved(fabric, "tob/1"),
            "TARGET: no node is named \"tob\", unless its links are down; did you mean \"top\"?");
  EXPECT_THAT(resolved(fabric, "top/41"), HasSubstr("has no port 41: its ports are 0 to 40"));
  EXPECT_THAT(resolved(fabric, "top/300"), HasSubstr("port: \"300\" is not a number from 0 to 255"));
  EXPECT_THAT(resolved(fabric, "dr:1,2"), HasSubstr("starts with 0"));
  EXPECT_THAT(resolved(fabric, "dr:0,2,257"), HasSubstr("hop 2: \"257\""));
  EXPECT_THAT(resolved(fabric, "0xc000"), HasSubstr("LID: \"0xc000\" is not a number from 1 to 49151"));
  EXPECT_THAT(resolved(fabric, ""), HasSubstr("no node is named \"\""));
}

TEST(Target, NeverGuessesBetweenTwoReadings) {
  const model::Fabric fabric = topology(
      "Switch 4 \"a\" # lid 12\n[1] \"a/1\"[1]\n[2] \"12\"[1]\nCa 1 \"a/1\"\n[1] \"a\"[1]\nCa 1 \"12\"\n[1] "
      "\"a\"[2]\n");
  EXPECT_THAT(resolved(fabric, "a/1"), testing::AllOf(HasSubstr("AMBIGUOUS"), HasSubstr("0x0000000000200000/1  a"),
                                                      HasSubstr("0x0000000000100000  a/1")));
  EXPECT_THAT(resolved(fabric, "12"), HasSubstr("AMBIGUOUS"));
  EXPECT_EQ(resolved(fabric, "name:12"), "2");
  EXPECT_EQ(resolved(fabric, "lid:12"), "0");
}

}  // namespace
}  // namespace ibsh
