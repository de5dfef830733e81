#include "mgmt/peripherals.h"
#include "swig/vendor_call.h"

namespace ibsh::tcl {
namespace {

using namespace wire;

/// A read's result, which grows field by field. ibis spaces each command's in its own way.
class VpdResult {
 public:
  enum class Spacing { tight, padded };

  VpdResult(VendorCall call, Context& context, std::uint16_t lid, VpdRange range, Spacing spacing) : spacing_(spacing) {
    const engine::Reply reply =
        call.ask(lid, [&](Lid to) { return mgmt::read_vpd(to, ++context.ibis.bm_sequence, range); });
    vpd_ = reply.attribute<Vpd>();
    text_ = key_pair("b_key", reply);
    add("bm_sequence", vpd_.sequence);
    add("device_sel", vpd_.selector);
    add("bytes_num", vpd_.count);
    add("offset", vpd_.offset);
  }

  VpdResult& byte(std::string_view name, std::size_t at) {
    add(name, vpd_.data[at]);
    return *this;
  }

  VpdResult& count(std::string_view name, std::size_t at) {
    text_ += fmt::format(" {} ", hex_pair(name, vpd_.data[at]));
    return *this;
  }

  /// `length` values from byte `at`, named from `stem` and `first` on.
  template <class Entry>
  VpdResult& series(std::string_view stem, std::size_t first, std::size_t length, std::size_t at) {
    for (std::size_t i = 0; i < length; ++i) {
      text_ += fmt::format(
          " {} ", hex_pair(fmt::format("{}{}", stem, first + i), load<Entry>(vpd_.data, at + (i * sizeof(Entry)))));
    }
    return *this;
  }

  /// A reply may bring fewer bytes than were asked for.
  VpdResult& bytes(std::string_view stem, std::size_t asked) {
    return series<std::uint8_t>(stem, 0, std::min<std::size_t>(asked, vpd_.count), 0);
  }

  std::string text() const { return text_; }

 private:
  void add(std::string_view name, unsigned value) {
    text_ += fmt::format(" {{{} {:#x}{}}}", name, value, spacing_ == Spacing::padded ? " " : "");
  }

  Spacing spacing_;
  Vpd vpd_{};
  std::string text_;
};

using enum VpdResult::Spacing;

}  // namespace

std::string bbmVpdRead(Context& context, std::uint16_t lid, std::uint8_t vpd_device_selector, std::uint16_t bytes_num,
                       std::uint16_t offset) {
  return VpdResult({context, "bbmVpdRead", "-E- Failed to read VPD"}, context, lid,
                   {vpd_device_selector, bytes_num, offset}, padded)
      .bytes("data", bytes_num)
      .text();
}

int bbmVpdWrite(Context& context, std::uint16_t lid, std::uint8_t vpd_device_selector, std::uint16_t bytes_num,
                std::uint16_t offset, const ByteList& p_data) {
  VendorCall(context, "bbmVpdWrite", "-E- Failed to write VPD").ask(lid, [&](Lid to) {
    return mgmt::write_vpd(to, ++context.ibis.bm_sequence, {vpd_device_selector, bytes_num, offset},
                           bytes_of_list(p_data));
  });
  return 0;
}

std::string bbmBSNRead(Context& context, std::uint16_t lid) {
  return VpdResult({context, "bbmBSNRead", "-E- Failed to read BSN"}, context, lid, vpd::serial_number, tight)
      .bytes("bsn", vpd::serial_number.count)
      .text();
}

std::string bbmVSDRead(Context& context, std::uint16_t lid) {
  return VpdResult({context, "bbmVSDRead", "-E- Failed to read VSD VPD"}, context, lid, vpd::vendor_specific, tight)
      .bytes("vsd", vpd::vendor_specific.count)
      .text();
}

std::string bbmFWVerRead(Context& context, std::uint16_t lid) {
  return VpdResult({context, "bbmFWVerRead", "-E- Failed to read FW Version"}, context, lid, vpd::firmware_version,
                   tight)
      .byte("maj_fw_ver", 0)
      .byte("min_fw_ver", 1)
      .byte("sub_min_fw_ver", 2)
      .text();
}

std::string bbmModRead(Context& context, std::uint16_t lid) {
  return VpdResult({context, "bbmModRead", "-E- Failed to read Module VPD"}, context, lid, vpd::module_sensors, padded)
      .byte("temp_sensor_count", 0)
      .series<Be16>("temp", 1, 5, 2)
      .count("power_sup_count", 12)
      .series<Be32>("power", 1, 12, 16)
      .text();
}

std::string bbmChaRead(Context& context, std::uint16_t lid) {
  return VpdResult({context, "bbmChaRead", "-E- Failed to read Chassis VPD"}, context, lid, vpd::chassis_sensors,
                   padded)
      .byte("temp_sensor_count", 0)
      .series<Be16>("temp", 1, 11, 2)
      .count("power_sup_count", 24)
      .series<Be32>("power", 1, 12, 28)
      .count("fan_count", 76)
      .series<Be16>("fan", 1, 7, 78)
      .text();
}

}  // namespace ibsh::tcl
