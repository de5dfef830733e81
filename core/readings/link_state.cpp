#include "readings/link_state.h"

#include "readings/declare.h"
#include "readings/port_registers.h"

namespace ibsh::readings {
namespace {

constexpr std::array<std::string_view, fec_count> fec_names{
    "none",       "firecode",       "RS-528",        "RS-271",        "RS-544-x4",      "RS-546-x4+PLR", "RS-544-int",
    "RS-544",     "RS-546-x8+PLR",  "RS-272",        "RS-272-int",    "RS-544-int+PLR", "RS-544+PLR",    "RS-271+PLR",
    "RS-272+PLR", "RS-272-int+PLR", "RS-288-x2+PLR", "RS-288-x4+PLR", "RS-288-x8+PLR"};

struct Diagnosis {
  std::vector<std::uint16_t> opcodes;
  std::string_view words;
};

const std::vector<Diagnosis>& diagnoses() {
  static const std::vector<Diagnosis> all{
      {{0}, "nothing is wrong"},
      {{1, 1033}, "closed by command"},
      {{2, 3, 4, 38, 39, 69}, "negotiation failed"},
      {{5, 6, 7, 8, 62, 63, 64, 65, 66}, "training failed"},
      {{9, 10, 11, 12, 13, 40}, "the two ends do not match"},
      {{14}, "the peer signals a fault"},
      {{15, 17, 42, 48, 49, 52, 70}, "the signal is poor"},
      {{16, 24, 25, 26, 27, 28, 29, 30, 31, 32, 41, 1043, 1044, 1045, 1046}, "the cable is not made for this speed"},
      {{34, 35}, "it runs below full speed"},
      {{50, 55}, "an internal error"},
      {{56}, "the module's lanes differ in frequency"},
      {{57}, "no signal"},
      {{60}, "no partner for a long time"},
      {{1024}, "no cable"},
      {{1025, 1028, 1029, 1036}, "the device refuses this module"},
      {{1026, 1027, 1031, 1042, 1047, 1048, 1050, 1051, 1052, 1053}, "the module has failed"},
      {{1030}, "the module was shut down by heat"},
      {{1032, 1035, 1040}, "too little power for the module"},
      {{1034, 1054}, "the module was turned off by command"},
      {{1055, 1056, 1057, 1058, 1059, 1060, 1061, 1062, 1063}, "the external laser has a fault"},
  };
  return all;
}

engine::Task<> read_link_state_at(Device& device, PortNumber port) {
  const auto operation = co_await read_page<wire::OperationPage>(device, port);
  if (!operation) co_return;
  LinkState row;
  const bool is_up = operation->state == wire::OperationPage::State::active;
  if (is_up && operation->fec < fec_names.size()) row.fec = static_cast<Fec>(operation->fec.value());
  if (!is_up || device.access.detail.depth == Depth::full) {
    const auto trouble = co_await read_page<wire::TroubleshootingPage>(device, port);
    if (trouble) row.opcode = unless_all_ones(trouble->opcode);
    if (row.opcode > LinkState::nothing_wrong) row.message = text_of_field(trouble->message);
  }
  device.add(std::move(row), port);
}

Declaration declare_link_state() {
  using Row = LinkState;
  return {of<Row>({
              .help = "A link's FEC, and what the firmware thinks is wrong with it",
              .subject = Subject::port,
              .fields = {field("fec", &Row::fec, Role::state, "The error correction in use"),
                         field("opcode", &Row::opcode, Role::detail, "The firmware's diagnosis, as mlxlink numbers it"),
                         derived<Row>("diagnosis", diagnosis_of, Role::detail, "What that means"),
                         field("message", &Row::message, Role::detail, "The firmware's own words")},
              .metric_prefix = "ibsh_link",
          }),
          Declaration::Via::registers, [](Device& device) { return read_each_port(device, read_link_state_at); }};
}

const Entry link_state_entry(declare_link_state);

}  // namespace

std::string to_string(Fec fec) {
  const auto code = static_cast<std::size_t>(fec);
  return code < fec_names.size() ? std::string(fec_names[code]) : fmt::format("code_{}", code);
}

bool retransmits(Fec fec) { return to_string(fec).ends_with("PLR"); }

std::optional<std::string_view> diagnosis_of(const LinkState& row) {
  for (const Diagnosis& each : diagnoses()) {
    if (row.opcode && std::ranges::count(each.opcodes, *row.opcode) > 0) return each.words;
  }
  return std::nullopt;
}

}  // namespace ibsh::readings
