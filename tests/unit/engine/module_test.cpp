// Modules' memories are filled here by the offsets of SFF-8636 and CMIS, not through the maps that the simulator
// shares.

#include <fstream>

#include "base/text.h"
#include "readings/module.h"
#include "tests/support/fabrics.h"

namespace ibsh {
namespace {

using readings::Module;
using testing::ElementsAre;
using testing::IsEmpty;

class Memory {
 public:
  Memory& put(std::uint8_t page, std::uint8_t offset, std::vector<std::uint8_t> bytes) {
    std::ranges::copy(bytes, image_.at({page, offset, static_cast<std::uint8_t>(bytes.size())}).begin());
    return *this;
  }
  Memory& text(std::uint8_t offset, std::string_view text) { return put(0, offset, {text.begin(), text.end()}); }

  /// From only those ranges that the reader asks for.
  Module decode() {
    wire::ModuleImage read;
    for (unsigned step = 0; step < readings::module_steps; ++step) {
      for (const wire::ModuleRange range : readings::module_ranges(read, step))
        std::ranges::copy(image_.at(range), read.at(range).begin());
    }
    return readings::decode_module(read);
  }

 private:
  wire::ModuleImage image_;
};

TEST(Module, AWeakLaserAndAFaultAreNotOk) {
  const std::vector<std::uint8_t> milliwatt_each{0x27, 0x10, 0x27, 0x10, 0x27, 0x10, 0x27, 0x10};
  Memory qsfp;
  qsfp.put(0, 0, {0x11}).put(0, 220, {0x04}).put(0, 50, milliwatt_each).put(3, 198, {0x03, 0xe8});
  EXPECT_EQ(fault_of(qsfp.decode()), "");
  EXPECT_EQ(fault_of(qsfp.put(0, 52, {0x03, 0xe7}).decode()), "low_output");
  Memory osfp;
  EXPECT_EQ(fault_of(osfp.put(0, 0, {0x19}).put(0, 3, {0x07}).decode()), "");
  EXPECT_EQ(fault_of(osfp.put(0, 3, {0x0b}).decode()), "fault");
}

TEST(Module, ReadsAnOpticalCableOfSff8636) {
  Memory memory;
  memory.put(0, 0, {0x11})
      .put(0, 22, {0xfa, 0x80})
      .put(0, 34, {0x27, 0x10, 0x03, 0xe8, 0, 0, 0x13, 0x88})
      .put(0, 50, {0x4e, 0x20});
  memory.put(0, 130, {0x23}).put(0, 146, {30}).put(0, 220, {0x0c}).put(3, 0x84, {70, 0}).put(3, 0xb6, {0x01, 0xf4});
  const Module cable = memory.text(148, "Acme\x1b   ").text(168, "AOC-30").text(184, "B2").text(196, "SN1").decode();
  EXPECT_THAT((std::vector{cable.vendor, cable.part, cable.revision, cable.serial}),
              ElementsAre("Acme\\x1b", "AOC-30", "B2", "SN1"));
  EXPECT_THAT((std::vector{cable.metres, cable.celsius, cable.celsius_limit, cable.rx_dbm_limit}),
              ElementsAre(30, -5.5, 70, -13.01));
  EXPECT_THAT(cable.rx_dbm, ElementsAre(0, -10, -40, -3.01));
  EXPECT_THAT(cable.tx_dbm, ElementsAre(3.01, -40, -40, -40));
  EXPECT_EQ(cable.has_good_checksum, false);
}

TEST(Module, GivesCopperNoTemperatureOrLight) {
  const Module cable =
      Memory().put(0, 0, {0x0d, 0, 0x04}).put(0, 22, {1, 1}).put(0, 146, {2, 0xa0}).put(0, 191, {0xa2}).decode();
  EXPECT_EQ(cable.medium, Module::Medium::passive_copper);
  EXPECT_EQ(cable.metres, 2);
  EXPECT_EQ(cable.celsius, std::nullopt);
  EXPECT_THAT(cable.rx_dbm, IsEmpty());
  EXPECT_EQ(cable.has_good_checksum, true);
}

TEST(Module, ReadsATransceiverOfCmis) {
  Memory memory;
  memory.put(0, 0, {0x19})
      .put(0, 14, {55, 0x80})
      .put(0, 210, {0xfc})
      .put(1, 0xa0, {0x06})
      .put(2, 0x84, {75, 0})
      .put(2, 0xc6, {0x03, 0xe8});
  memory.put(0x11, 0x9a, {0x27, 0x10, 0x4e, 0x20}).put(0x11, 0xba, {0x13, 0x88, 0, 1});
  const Module optic = memory.text(0x81, "Acme").text(0x94, "DR4").text(0xa4, "A1").text(0xa6, "SN2").decode();
  EXPECT_THAT((std::vector{optic.vendor, optic.part, optic.revision, optic.serial}),
              ElementsAre("Acme", "DR4", "A1", "SN2"));
  const std::optional<double> none;
  EXPECT_THAT((std::vector{optic.metres, optic.celsius, optic.celsius_limit, optic.rx_dbm_limit}),
              ElementsAre(none, 55.5, 75, -10));
  EXPECT_THAT(optic.rx_dbm, ElementsAre(-3.01, -40, none, none, none, none, none, none));
  EXPECT_EQ(optic.tx_dbm.at(1), 3.01);
  EXPECT_EQ(memory.put(0, 0xca, {15}).decode().metres, 1.5);
}

/// A dump in which addresses from 0x180 on are the upper halves of pages 1 to 3.
std::optional<Memory> sample_memory(const std::string& name) {
  std::ifstream file(IBSH_SOURCE "/../shared/samples/eeprom/" + name);
  if (!file) return std::nullopt;
  Memory memory;
  for (std::string line; std::getline(file, line);) {
    if (line.size() < 5 || line[4] != ':' || line[0] != '0') continue;
    const std::uint64_t address = parse_in_range(line.substr(0, 4), 0, 0x3f0, Radix::hex);
    std::vector<std::uint8_t> bytes;
    for (const std::string_view word : split_list(trim(std::string_view(line).substr(5))))
      bytes.push_back(parse_number<std::uint8_t>(word, Radix::hex));
    memory.put(static_cast<std::uint8_t>(address >> 8U), static_cast<std::uint8_t>(address), bytes);
  }
  return memory;
}

TEST(Module, ReadsARealQsfpPlus) {
  auto memory = sample_memory("qsfpdatafile.txt");
  if (!memory) GTEST_SKIP() << "no samples";
  const Module optic = memory->decode();
  EXPECT_THAT((std::vector{optic.vendor, optic.part, optic.revision, optic.serial}),
              ElementsAre("FINISAR CORP", "FTL410QE3C", "A", "ETG09FZ"));
  EXPECT_THAT((std::vector{optic.celsius, optic.volts, optic.celsius_limit, optic.rx_dbm_limit}),
              ElementsAre(43.4, 3.269, 70, -9.5));
  EXPECT_THAT(optic.rx_dbm, ElementsAre(-0.89, 0.09, -0.66, -0.73));
  EXPECT_THAT(optic.bias_ma, ElementsAre(6.308, 7.612, 6.242, 6.37));
  EXPECT_THAT((std::vector{optic.celsius_alarms.low(), optic.celsius_alarms.high(), optic.volts_alarms.low(),
                           optic.volts_alarms.high(), optic.rx_alarms.low(), optic.bias_alarms.high()}),
              ElementsAre(-5, 75, 2.97, 3.63, -13.51, 15));
  EXPECT_EQ(optic.form, Module::Form::qsfp_plus);
  EXPECT_TRUE(optic.is_transceiver());
  EXPECT_EQ(state_of(optic), "ok");
}

TEST(Module, ReadsARealQsfp28WhoseLasersAreOff) {
  auto memory = sample_memory("qsfp28datafile.txt");
  if (!memory) GTEST_SKIP() << "no samples";
  const Module optic = memory->decode();
  EXPECT_THAT((std::vector{optic.part, optic.serial}), ElementsAre("FTLC9551REPM", "XUB0AAQ"));
  EXPECT_THAT((std::vector{optic.celsius, optic.volts}), ElementsAre(19.1, 3.286));
  EXPECT_EQ(optic.has_good_checksum, true);
  EXPECT_TRUE(is_dark(optic));
  EXPECT_EQ(state_of(optic), "low_output");
}

/// PDDR's page of a module, by its dwords' offsets.
std::optional<Module> decode_page(const std::map<std::size_t, std::uint32_t>& dwords) {
  wire::ModulePage page{};
  for (const auto& [offset, dword] : dwords)
    wire::store(wire::writable_bytes_of(page), offset, bytes_of(wire::Be32(dword)));
  return readings::decode_module(page);
}

TEST(Module, ReadsTheFirmwaresPageOfAQsfpDd) {
  const auto optic = decode_page({{0x0c, 0x20000600},
                                  {0x54, 0x378080e8},
                                  {0x58, 0x03e80064},
                                  {0x78, 0x4e200000},
                                  {0x90, 0x0c5a0032},
                                  {0xa0, 0x00000400},
                                  {0xa4, 0x00001b00}});
  ASSERT_TRUE(optic);
  EXPECT_EQ(optic->form, Module::Form::qsfp_dd);
  EXPECT_THAT((std::vector{optic->celsius, optic->volts, optic->bias_ma.at(0)}), ElementsAre(55.5, 3.3, 80));
  EXPECT_THAT(optic->rx_dbm, ElementsAre(0, -10, -40, -40, -40, -40, -40, -40));
  EXPECT_THAT(optic->tx_dbm, IsEmpty());
}

TEST(Module, BelievesNoPageInWholeDbmOrOfAllOnes) {
  EXPECT_FALSE(decode_page({{0x0c, 0x20000000}, {0x58, 0xfffefffe}, {0x90, 0x0003fff3}}));
  EXPECT_FALSE(decode_page({{0x0c, 0xffffffff}}));
  EXPECT_FALSE(decode_page({}));
}

TEST(Module, TakesNoReadingFromCoppersPage) {
  const auto cable = decode_page({{0x08, 0x0a000000}, {0x0c, 0x300f0800}, {0xa4, 0x00001f00}});
  ASSERT_TRUE(cable);
  EXPECT_EQ(cable->metres, 1.5);
  EXPECT_EQ(state_of(*cable), "ok");
}

TEST(Module, RefusesAnotherKind) {
  EXPECT_EQ(test::failure_of([] { Memory().put(0, 0, {0x03}).decode(); }),
            "VALUE: its module is of kind 0x03, neither SFF-8636 nor CMIS");
}

}  // namespace
}  // namespace ibsh
