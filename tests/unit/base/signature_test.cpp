#include <random>

#include "integrity/handover.h"
#include "tests/support/fabrics.h"

namespace ibsh::integrity {
namespace {

using Data = std::vector<std::uint8_t>;
using testing::HasSubstr;

Data random_data(std::size_t size, unsigned seed = 1) {
  std::mt19937 random(seed);
  Data data(size);
  std::ranges::generate(data, [&] { return static_cast<std::uint8_t>(random()); });
  return data;
}

Data hand_over(const Domain& from, const Domain& to, std::span<const std::uint8_t> input, std::size_t piece = 1 << 20) {
  Data output;
  Handover handover(from, to, [&](auto bytes) { output.insert(output.end(), bytes.begin(), bytes.end()); });
  for (; !input.empty(); input = input.subspan(std::min(piece, input.size())))
    handover.feed(input.first(std::min(piece, input.size())));
  handover.finish();
  return output;
}

/// "FIELD in BLOCK at OFFSET", or "ok".
std::string verdict(const Domain& domain, const Data& input) {
  try {
    hand_over(domain, {}, input);
    return "ok";
  } catch (const BadBlock& bad) {
    return fmt::format("{} in {} at {}", bad.mismatch.field, bad.block, bad.offset);
  }
}

Data joined(Data first, const Data& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

template <class Scheme>
class EveryDomain : public testing::Test {
 protected:
  const Domain domain{Scheme{}};
  const std::size_t unit = domain.block_size + domain.protection_size();
  const Data data = random_data(8192);
  const Data signed_data = hand_over({}, domain, data);
};
using Schemes = testing::Types<T10Dif, Crc32>;
TYPED_TEST_SUITE(EveryDomain, Schemes, );

TYPED_TEST(EveryDomain, InsertThenStripReturnsTheInput) {
  EXPECT_EQ(this->signed_data.size(), 16 * this->unit);
  EXPECT_EQ(hand_over(this->domain, {}, this->signed_data), this->data);
}

TYPED_TEST(EveryDomain, CheckingInTransitChangesNothing) {
  EXPECT_EQ(hand_over(this->domain, this->domain, this->signed_data), this->signed_data);
}

TYPED_TEST(EveryDomain, StrippingUnprotectedDataFails) {
  EXPECT_THAT(verdict(this->domain, this->data), HasSubstr(" in 0 at 0"));
}

TYPED_TEST(EveryDomain, AnyFlippedBitIsCaughtInItsBlock) {
  for (std::size_t bit = 0; bit < 8 * this->unit; ++bit) {
    Data damaged = this->signed_data;
    damaged[2 * this->unit + bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
    ASSERT_THAT(verdict(this->domain, damaged), HasSubstr(" in 2 at 1024")) << bit;
  }
}

TYPED_TEST(EveryDomain, UnevenPiecesGiveTheSameResult) {
  for (const std::size_t piece : {1U, 7U, 511U, 513U, 520U, 3001U}) {
    EXPECT_EQ(hand_over({}, this->domain, this->data, piece), this->signed_data) << piece;
    EXPECT_EQ(hand_over(this->domain, {}, this->signed_data, piece), this->data) << piece;
  }
}

TYPED_TEST(EveryDomain, TwoStreamsJoin) {
  Domain next = this->domain;
  if (auto* dif = std::get_if<T10Dif>(&next.scheme)) dif->ref_tag = 16;
  const Data more = random_data(1024, 2);
  EXPECT_EQ(hand_over(this->domain, {}, joined(this->signed_data, hand_over({}, next, more))),
            joined(this->data, more));
}

TYPED_TEST(EveryDomain, ConvertsToEitherDomainAndAnotherBlockSize) {
  for (const Domain& to : {Domain{T10Dif{}, 4096}, Domain{Crc32{}, 128}}) {
    EXPECT_EQ(hand_over(this->domain, to, this->signed_data, 1000), hand_over({}, to, this->data));
  }
}

TYPED_TEST(EveryDomain, APartBlockIsAnError) {
  EXPECT_THAT(test::failure_of([&] { hand_over({}, this->domain, std::span(this->data).first(513)); }),
              HasSubstr("no whole number of blocks"));
  EXPECT_THAT(test::failure_of([&] { hand_over(this->domain, {}, std::span(this->signed_data).first(513)); }),
              HasSubstr("cut short"));
}

TYPED_TEST(EveryDomain, TheCheckMaskHasABitForEachByte) {
  for (std::size_t byte = 0; byte < this->domain.protection_size(); ++byte) {
    Data damaged = this->signed_data;
    damaged[512 + byte] ^= 1U;
    Domain masked = this->domain;
    masked.check_mask = static_cast<std::uint8_t>(0x80U >> byte);
    EXPECT_NE(verdict(masked, damaged), "ok") << byte;
    masked.check_mask ^= 0xffU;
    EXPECT_EQ(verdict(masked, damaged), "ok") << byte;
  }
}

const Data digits{'1', '2', '3', '4', '5', '6', '7', '8', '9'};

TEST(Signatures, MatchThePublishedCheckValues) {
  EXPECT_EQ(hand_over({}, {Crc32{}, 9}, digits), joined(digits, {0xcb, 0xf4, 0x39, 0x26}));
  EXPECT_EQ(hand_over({}, {T10Dif{.app_tag = 0x1234, .ref_tag = 0xffffffff}, 9}, joined(digits, digits)),
            joined(joined(digits, {0xd0, 0xdb, 0x12, 0x34, 0xff, 0xff, 0xff, 0xff}),
                   joined(digits, {0xd0, 0xdb, 0x12, 0x34, 0, 0, 0, 0})));
}

TEST(T10DifDomain, TheSeedIsTheGuardOfWhatWentBefore) {
  const Data head = hand_over({}, {T10Dif{}, 4}, std::span(digits).first(4));
  const Data tail = hand_over({}, {T10Dif{.seed = static_cast<std::uint16_t>(head[4] << 8U | head[5])}, 5},
                              std::span(digits).subspan(4));
  EXPECT_EQ(tail[5] << 8U | tail[6], 0xd0db);
}

TEST(T10DifDomain, OnlyARisingReferenceTagCatchesSwappedBlocks) {
  for (const bool remap : {true, false}) {
    const Domain domain{T10Dif{.remap = remap}};
    Data swapped = hand_over({}, domain, random_data(1024));
    std::ranges::rotate(swapped, swapped.begin() + 520);
    EXPECT_EQ(verdict(domain, swapped), remap ? "ref_tag in 0 at 0" : "ok");
  }
}

TEST(T10DifDomain, TheApplicationMaskPicksBits) {
  const Data tagged = hand_over({}, {T10Dif{.app_tag = 0x00f1}}, random_data(512));
  EXPECT_EQ(verdict({T10Dif{.app_tag = 0x0001, .app_mask = 0xff0f}}, tagged), "ok");
  EXPECT_EQ(verdict({T10Dif{.app_tag = 0x0001, .app_mask = 0x0010}}, tagged), "app_tag in 0 at 0");
}

TEST(T10DifDomain, EscapesSkipTheGuardOnlyForTheirTags) {
  const auto damaged_verdict = [](T10Dif dif) {
    Data damaged = hand_over({}, {dif}, random_data(512));
    damaged[0] ^= 1U;
    return verdict({dif}, damaged);
  };
  EXPECT_EQ(damaged_verdict({.app_tag = 0xffff}), "guard in 0 at 0");
  EXPECT_EQ(damaged_verdict({.app_tag = 0xffff, .app_escape = true}), "ok");
  EXPECT_EQ(damaged_verdict({.app_tag = 0xfffe, .app_escape = true}), "guard in 0 at 0");
  EXPECT_EQ(damaged_verdict({.app_tag = 0xffff, .ref_escape = true}), "guard in 0 at 0");
  EXPECT_EQ(damaged_verdict({.ref_tag = 0xffffffff, .ref_escape = true}), "guard in 0 at 0");
  EXPECT_EQ(damaged_verdict({.app_tag = 0xffff, .ref_tag = 0xffffffff, .ref_escape = true}), "ok");
}

}  // namespace
}  // namespace ibsh::integrity
