#include <random>

#include "shell/command_words.h"
#include "swig/conversions.h"
#include "swig/package.h"
#include "tests/support/fabrics.h"

namespace ibsh::tcl {
namespace {

using namespace wire;
using testing::HasSubstr;

class Typemaps : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    if (interp != nullptr) return;
    Tcl_FindExecutable(nullptr);
    interp = Tcl_CreateInterp();
    ASSERT_EQ(Ibsh_Init(interp), TCL_OK);
  }

  template <class T>
  static T read(std::string_view text) {
    T value{};
    from_tcl(Held(make_text(text)).get(), value);
    return value;
  }

  template <class T>
  static std::string refusal(std::string_view text) {
    return test::failure_of([&] { read<T>(text); });
  }

  template <class T>
  static std::string printed(const T& value) {
    return text_of(Held(to_tcl(value)).get());
  }

  static inline Tcl_Interp* interp = nullptr;
};

template <class T>
class RoundTrip : public Typemaps {};

using VlArbTable = decltype(VlArbBlock::vl_entry);
using PKeyTable = decltype(PKeyBlock::pkey_entry);
using GuidTable = decltype(GuidBlock::guid);
using WireTypes =
    testing::Types<std::uint8_t, std::uint64_t, Be16, Be24, Be32, Be64, Key, WireGid, DescriptionText,
                   decltype(SlToVlTable::raw_vl_by_sl), decltype(LftBlock::lft), PKeyTable, GuidTable, VlArbTable>;
TYPED_TEST_SUITE(RoundTrip, WireTypes, );

TYPED_TEST(RoundTrip, SeededBytesComeBackAsTheyWere) {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    TypeParam value{};
    std::ranges::generate(writable_bytes_of(value),
                          [&] { return static_cast<std::uint8_t>(seed == 0 ? 0xff : random()); });
    if constexpr (std::is_same_v<TypeParam, VlArbTable>) {
      for (VlArbEntry& entry : value) entry.vl &= highest_vl;
    } else if constexpr (std::is_same_v<TypeParam, DescriptionText>) {
      value = make_description(wire::text_of(value));
    }
    TypeParam copy{};
    from_tcl(Held(to_tcl(value)).get(), copy);
    ASSERT_TRUE(std::ranges::equal(bytes_of(value), bytes_of(copy))) << "seed " << seed;
  }
}

TEST_F(Typemaps, PrintAsIbisDoes) {
  EXPECT_EQ(printed(Be32(4096)), "4096");
  EXPECT_EQ(printed(Be64(0x100001)), "0x0000000000100001");
  EXPECT_EQ(printed(read<WireGid>("fe80::10:1")), "0xfe80000000000000:0x0000000000100001");
  EXPECT_EQ(printed(read<Bytes<8>>("1\n0x10 010")), "0x01 0x10 0x08 0x00 0x00 0x00 0x00 0x00 ");
  EXPECT_THAT(printed(read<VlArbTable>("{1 4} {0xe 255}")), testing::StartsWith("{0x1 0x04} {0xe 0xff} {0x0 0x00} "));
}

TEST_F(Typemaps, ReadEachKindInItsOwnRadix) {
  EXPECT_EQ(read<Be16>("020").value(), 16);
  EXPECT_EQ(read<Be64>("100").value(), 0x100);
  EXPECT_EQ(read<GuidTable>("100")[0].value(), 100);
  EXPECT_EQ(to_string(read<DirectedRoute>("1 010 0x2")), "dr:0,1,10,2");
  EXPECT_TRUE(read<bool>("1"));
}

TEST_F(Typemaps, RefuseWhatDoesNotFitByValueAndIndex) {
  EXPECT_EQ(refusal<std::uint8_t>("300"), "VALUE: \"300\" is not a number from 0 to 255");
  EXPECT_EQ(refusal<PKeyTable>("1 2 0x10000"), "VALUE: index 2: \"0x10000\" is not a number from 0 to 65535");
  EXPECT_EQ(refusal<VlArbTable>("{0 1} {16 1}"), "VALUE: index 1: VL: \"16\" is not a number from 0 to 15");
  EXPECT_THAT(refusal<VlArbTable>("{0 1} 2"), HasSubstr("index 1: \"2\" is not a pair"));
  EXPECT_THAT(refusal<Bytes<8>>("1 2 3 4 5 6 7 8 9"), HasSubstr("9 entries, but there is room for 8"));
  EXPECT_THAT(refusal<DirectedRoute>("1 257"), HasSubstr("index 1: \"257\""));
  EXPECT_THAT(refusal<DirectedRoute>("1,5"), HasSubstr("index 0: \"1,5\""));
  EXPECT_THAT(refusal<DirectedRoute>("{1"), HasSubstr("is not a list"));
  EXPECT_THAT(refusal<DescriptionText>(std::string(65, 'x')), HasSubstr("65 bytes"));
  for (const char* text : {"", "abc", "-1", "1.5", "08", "0x", "0x-1", "65536"})
    EXPECT_THAT(refusal<Be16>(text), HasSubstr("VALUE")) << text;
  for (const char* text : {"0xfe80", "1:2:3", "0x1fe80000000000000:0x1"})
    EXPECT_THAT(refusal<WireGid>(text), HasSubstr("is not a GID")) << text;
}

TEST_F(Typemaps, ARefusalChangesNothingAndShowsNoKey) {
  Bytes<8> table{7, 7};
  EXPECT_THROW(from_tcl(Held(make_text("1 junk")).get(), table), Error);
  EXPECT_EQ(table, (Bytes<8>{7, 7}));
  EXPECT_THAT(refusal<Key>("0xdeadbeefz"), testing::AllOf(HasSubstr("VALUE"), testing::Not(HasSubstr("deadbeef"))));
}

TEST_F(Typemaps, ResultsKeepLargeCountsAndDropUnknowns) {
  const Held dict(make_value(Record{{"most", ~std::uint64_t{0}}, {"unread", Value()}, {"name", "a {🙂"}}));
  EXPECT_EQ(text_of(dict.get()), "most 18446744073709551615 name a\\ \\{🙂");
}

TEST_F(Typemaps, ACompletedNameEvaluatesToItself) {
  const std::string name = "a b\"c$d;[exit]{e\\x1b} #";
  ASSERT_EQ(Tcl_Eval(interp, ("set name " + shell::escape_word(name)).c_str()), TCL_OK);
  EXPECT_EQ(Tcl_GetStringResult(interp), name);
}

}  // namespace
}  // namespace ibsh::tcl
