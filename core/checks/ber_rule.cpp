#include "checks/ber_rule.h"

#include "base/text.h"
#include "readings/link_state.h"

namespace ibsh::checks {
namespace {

void narrow_rule(BerRule& rule, std::string_view word) {
  for (const auto& speed : wire::speeds) {
    if (!equal_ignoring_case(speed.name, word) || rule.speed) continue;
    rule.speed = speed.code;
    return;
  }
  std::vector<std::string> modes;
  modes.reserve(readings::fec_count);
  for (std::uint8_t code = 0; code < readings::fec_count; ++code) modes.push_back(to_string(readings::Fec{code}));
  if (!rule.fec.empty() || std::ranges::count(modes, lowercase(word), lowercase) == 0)
    fail(ErrorKind::file, "{} is not expected: a limit may have one speed, such as NDR, and one FEC of {}", quote(word),
         join(modes, ", "));
  rule.fec = lowercase(word);
}

BerRule parse_ber_rule(std::string line) {
  std::ranges::replace_if(
      line, [](char each) { return each == '=' || each == ':' || each == '\t'; }, ' ');
  const std::vector<std::string_view> words = split_list(line);
  const auto* name =
      words.size() < 2 ? ber_names.end() : std::ranges::find(ber_names, lowercase(words[words.size() - 2]));
  if (name == ber_names.end())
    fail(ErrorKind::file, "expected raw_ber, effective_ber or symbol_ber and then a rate, as in NDR raw_ber=1e-6");
  BerRule rule{.kind = static_cast<BerKind>(name - ber_names.begin()), .most = parse_real(words.back(), 1e-30, 1)};
  for (const std::string_view word : std::span(words).first(words.size() - 2)) narrow_rule(rule, word);
  return rule;
}

}  // namespace

bool is_ber_rule(std::string_view line) { return lowercase(line).find("_ber") != std::string::npos; }

std::vector<BerRule> read_ber_rules(const TextFile& file) {
  std::vector<BerRule> rules;
  file.for_each_line([&](std::string_view line, std::size_t /*number*/) {
    line = line.substr(0, line.find('#'));
    if (!is_ber_rule(line)) return;
    const BerRule rule = parse_ber_rule(std::string(line));
    const auto same = std::ranges::find_if(rules, [&](const BerRule& other) {
      return other.speed == rule.speed && other.fec == rule.fec && other.kind == rule.kind;
    });
    if (same == rules.end()) return rules.push_back(rule);
    if (same->most != rule.most) fail(ErrorKind::file, "these links have another limit above");
  });
  return rules;
}

}  // namespace ibsh::checks
