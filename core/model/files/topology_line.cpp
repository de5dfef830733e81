#include "model/files/topology_line.h"

#include "base/error.h"
#include "base/text.h"

namespace ibsh::model::topology {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

/// Consumes a line from the left. Blanks between tokens are optional, and keywords take any letter case.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(trim(text)) {}

  std::string_view rest() const { return rest_; }

  bool take(std::string_view token) {
    if (!equal_ignoring_case(rest_.substr(0, token.size()), token)) return false;
    skip(token.size());
    return true;
  }

  std::string_view take_any(std::string_view characters) { return skip(rest_.find_first_not_of(characters)); }
  std::string_view take_word() { return skip(rest_.find_first_of(" \t")); }

  /// The text between `open` and `close`, if that comes next.
  std::optional<std::string_view> take_between(char open, char close) {
    if (!rest_.starts_with(open)) return std::nullopt;
    const std::size_t end = rest_.find(close, 1);
    if (end == std::string_view::npos) fail(ErrorKind::file, "a closing {} is missing; is the file cut short?", close);
    return skip(end + 1).substr(1, end - 1);
  }

 private:
  std::string_view skip(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trim(rest_.substr(taken.size()));
    return taken;
  }

  std::string_view rest_;
};

/// What follows the fields of a line. A description may hold quotes and #, so it runs from first quote to last.
struct Remark {
  std::string_view before;
  std::optional<std::string_view> description;
  std::string_view after;
};

Remark split_remark(std::string_view text) {
  const std::size_t first = text.find('"');
  if (first == std::string_view::npos) return {text, std::nullopt, {}};
  const std::size_t last = text.rfind('"');
  if (first == last) fail(ErrorKind::file, "a closing \" is missing; is the file cut short?");
  return {text.substr(0, first), text.substr(first + 1, last - first - 1), text.substr(last + 1)};
}

struct Settings {
  LidRange lids;
  wire::Rate rate;
};

bool looks_like_rate(std::string_view word) {
  const std::size_t end = word.find_first_not_of(decimal_digits);
  return end != 0 && end != std::string_view::npos && word[end] == 'x' && !word.starts_with('0');
}

/// Picks `lid 9`, `lmc 0`, `4xQDR` and ibsim's `w=2 s=4 e=2` from among other words.
Settings read_settings(std::string_view text) {
  Settings settings;
  wire::Rate coded;
  const auto code = [](std::string_view word, unsigned most) {
    return static_cast<std::uint8_t>(within(printable(word), [&] { return parse_in_range(word.substr(2), 0, most); }));
  };
  for (Scanner line(text); !line.rest().empty();) {
    line.take_any("#");
    const std::string word = lowercase(line.take_word());
    const bool number_follows = line.rest().find_first_of(decimal_digits) == 0;
    if (word == "lid" && number_follows) {
      settings.lids.base = assigned_lid(within(word, [&] { return parse_number<std::uint16_t>(line.take_word()); }));
    } else if (word == "lmc" && number_follows) {
      settings.lids.lmc =
          static_cast<std::uint8_t>(within(word, [&] { return parse_in_range(line.take_word(), 0, 7); }));
    } else if (word.starts_with("w=")) {
      coded.width = wire::Width{code(word, 255)};
    } else if (word.starts_with("s=") && !coded.speed) {
      coded.speed = wire::Speed{wire::Speed::Field::base, code(word, 15)};
    } else if (word.starts_with("e=") && code(word, 15) != 0) {
      coded.speed = wire::Speed{wire::Speed::Field::extended, code(word, 15)};
    } else if (looks_like_rate(word)) {
      // ibnetdiscover prints question marks for a speed that it does not know.
      settings.rate = wire::parse_rate(word.substr(0, word.find('?')));
    }
  }
  if (!settings.rate.width) settings.rate.width = coded.width;
  if (!settings.rate.speed) settings.rate.speed = coded.speed;
  return settings;
}

std::optional<NodeLine> node_line(Scanner line) {
  NodeLine node;
  if (line.take("Switch")) {
    node.type = wire::NodeType::switch_node;
  } else if (line.take("Router") || line.take("Rt")) {
    node.type = wire::NodeType::router;
  } else if (!line.take("Hca") && !line.take("Ca")) {
    return std::nullopt;
  }
  const std::string_view count = line.take_any(decimal_digits);
  // Without both, it is a sentence in a banner.
  if (count.empty() || !line.rest().starts_with('"')) return std::nullopt;
  node.port_count = static_cast<PortNumber>(within("number of ports", [&] { return parse_in_range(count, 1, 255); }));
  node.id = line.take_between('"', '"').value_or("");
  const Remark remark = split_remark(line.rest());
  if (remark.description) node.description = *remark.description;
  node.lids = read_settings(remark.description ? remark.after : remark.before).lids;
  return node;
}

PortNumber take_port(Scanner& line) {
  const auto number = line.take_between('[', ']');
  if (!number) fail(ErrorKind::file, "expected a port number in brackets; is the file cut short?");
  const std::string_view digits = *number;
  const auto port = static_cast<PortNumber>(within("port", [&] { return parse_in_range(digits, 1, 255); }));
  line.take_between('[', ']');  // a chassis's label for the port: [ext 6]
  return port;
}

std::optional<CableLine> cable_line(Scanner line) {
  Scanner ahead = line;
  // A prompt starts with a bracket too, and so does a shell's job notice: "[1]+ Done".
  if (!ahead.take("[") || ahead.take_any(decimal_digits).empty() || !ahead.take("]") || ahead.take("+"))
    return std::nullopt;
  CableLine cable;
  cable.port = take_port(line);
  if (const std::string_view guid = line.take_between('(', ')').value_or(""); !guid.empty()) {
    cable.port_guid = Guid{within("port GUID", [&] { return parse_number<std::uint64_t>(guid, Radix::hex); })};
  }
  const auto peer = line.take_between('"', '"');
  if (!peer) fail(ErrorKind::file, "expected the other end in quotes, as in [1] \"leaf1\"[3]; is the file cut short?");
  cable.peer_id = *peer;
  cable.peer_port = take_port(line);
  line.take_between('(', ')');
  const Remark remark = split_remark(line.rest());
  const Settings before = read_settings(remark.before);
  const wire::Rate after = read_settings(remark.after).rate;
  cable.lids = before.lids;
  cable.rate = after.width || after.speed ? after : before.rate;
  return cable;
}

std::optional<FactLine> fact_line(Scanner line) {
  using enum FactLine::Kind;
  struct Form {
    std::string_view key;
    FactLine::Kind kind;
    unsigned bits;
  };
  static constexpr std::array<Form, 7> forms{{{"vendid", vendor_id, 24},
                                              {"devid", device_id, 16},
                                              {"sysimgguid", system_guid, 64},
                                              {"switchguid", node_guid, 64},
                                              {"caguid", node_guid, 64},
                                              {"hcaguid", node_guid, 64},
                                              {"rtguid", node_guid, 64}}};
  for (const Form& form : forms) {
    Scanner attempt = line;
    if (!attempt.take(form.key) || !attempt.take("=")) continue;
    const std::string_view value = attempt.rest().substr(0, attempt.rest().find_first_of("(# \t"));
    return FactLine{form.kind,
                    within(form.key, [&] { return parse_in_range(value, 0, all_ones(form.bits), Radix::hex); })};
  }
  return std::nullopt;
}

std::optional<OriginLine> origin_line(Scanner line) {
  if (!line.take("#") || !line.take("Initiated") || !line.take("from") || !line.take("node")) return std::nullopt;
  const auto node = try_parse_guid(line.take_word());
  const auto port = line.take("port") ? try_parse_guid(line.take_word()) : std::nullopt;
  return node && port ? std::optional(OriginLine{*node, *port}) : std::nullopt;
}

void refuse_directives(Scanner line) {
  const std::string_view word = line.take_word();
  if (word == "do") line.take_word();
  if ((word == "include" || word == "do") && line.rest().starts_with('"')) {
    fail(ErrorKind::file, "ibsim's \"{}\" lines are not supported: describe the whole fabric in this file", word);
  }
}

}  // namespace

Line parse_line(std::string_view text) {
  const Scanner line(text);
  if (auto cable = cable_line(line)) return *std::move(cable);
  if (auto node = node_line(line)) return *std::move(node);
  if (const auto fact = fact_line(line)) return *fact;
  if (const auto origin = origin_line(line)) return *origin;
  if (Scanner rest = line; rest.take(UnreadLine::lead)) return UnreadLine{parse_number<PortNumber>(rest.take_word())};
  refuse_directives(line);
  return OtherLine{};
}

}  // namespace ibsh::model::topology
