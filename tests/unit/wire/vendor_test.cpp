// What tests/ibsim/vendor.test cannot reach through a command, against the mstflint rows of vendor-wire.tsv.

#include "mgmt/vendor.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "wire/firmware_registers.h"

namespace ibsh {
namespace {

using namespace wire;

std::string hex(std::span<const std::uint8_t> bytes) { return fmt::format("{:02x}", fmt::join(bytes, "")); }

TEST(VendorMads, AResetHasItsDelayInTheModifier) {
  EXPECT_EQ(hex(bytes_of(mgmt::reset_device(Lid{2}, 15).mad.header)),
            "010a0102000000000000000000000000001200000000000f");
}

TEST(VendorMads, FlashRegistersAreLaidOutAsMstflintSendsThem) {
  Mfba block{.size = 32, .address = 0x30040, .data = {0x11, 0x22, 0x33, 0x44, 0xa1, 0xb2, 0xc3, 0xd4}};
  reverse_dwords(block.data);
  EXPECT_EQ(hex(bytes_of(block).first(20)), "00000000000000200003004044332211d4c3b2a1");
  EXPECT_EQ(hex(bytes_of(Mfbe{.address = 0x21000})), "000000000000000000021000");
}

}  // namespace
}  // namespace ibsh
