#include "shell/options.h"

#include <getopt.h>

#include <cstdlib>
#include <set>

#include "base/text.h"
#include "commands/dispatch.h"
#include "commands/site_defaults.h"
#include "shell/secrets.h"

namespace ibsh::shell {
namespace {

/// More than ibsim's sockets hold, and far more than a real VL15 does.
constexpr std::uint64_t widest_window = 256;

struct Flag {
  const char* name;
  char letter;
  int argument;
  std::string_view value_name;
  std::string_view help;
  void (*apply)(Options&, const char* value);
};

/// A second script, device or file must not silently take the place of the first.
void set_once(std::optional<std::string>& setting, const char* value) {
  if (setting && setting != value) fail(ErrorKind::usage, "it is given twice, and takes one value");
  setting = value;
}

constexpr std::array flags{
    Flag{"command", 'c', required_argument, "TCL", "evaluate this, and print the result",
         [](Options& o, const char* value) { set_once(o.code, value); }},
    Flag{"Ca", 'C', required_argument, "DEVICE", "use this local device",
         [](Options& o, const char* value) { set_once(o.session.port.device, value); }},
    Flag{"Port", 'P', required_argument, "PORT", "use this local port",
         [](Options& o, const char* value) { o.session.port.number = parse_number<PortNumber>(value); }},
    Flag{"timeout", 't', required_argument, "MS", "wait this long for each reply (500)",
         [](Options& o, const char* value) {
           o.session.engine.timeout =
               std::chrono::milliseconds(parse_in_range(value, 1, engine::longest_timeout.count()));
         }},
    Flag{"retries", 0, required_argument, "N", "ask again this often, where that is safe (3)",
         [](Options& o, const char* value) {
           o.session.engine.retries = static_cast<unsigned>(parse_in_range(value, 0, 100));
         }},
    Flag{"window", 0, required_argument, "N", "never have more MADs in flight (8 SMPs and 128 others)",
         [](Options& o, const char* value) {
           o.session.engine.total_window = o.session.engine.smp_window = parse_in_range(value, 1, widest_window);
         }},
    Flag{"node-name-map", 0, required_argument, "FILE", "name nodes from this file (/etc/rdma/ib-node-name-map)",
         [](Options& o, const char* value) { set_once(o.session.node_name_map, value); }},
    Flag{"config", 'z', required_argument, "FILE", "take defaults from this file (/etc/infiniband-diags/ibdiag.conf)",
         [](Options& o, const char* value) { set_once(o.config, value); }},
    Flag{"m-key", 0, required_argument, "KEY", "the M_Key; IBSH_M_KEY keeps it out of `ps`",
         [](Options& o, const char* value) { o.session.keys.m_key = parse_key(value); }},
    Flag{"m-key-dir", 0, required_argument, "DIR", "each port's own M, VS, CC and PM keys, from OpenSM's files in DIR",
         [](Options& o, const char* value) { o.session.keys.read_opensm_cache(value); }},
    Flag{"v-key", 0, required_argument, "KEY", "the key for vendor MADs",
         [](Options& o, const char* value) { o.session.keys.vendor_key = parse_key(value); }},
    Flag{"sm-key", 0, required_argument, "KEY", "the SM_Key for the SA; IBSH_SM_KEY keeps it out of `ps`",
         [](Options& o, const char* value) { o.session.sm_key = parse_key(value); }},
    Flag{"cc-key", 0, required_argument, "KEY", "the key for congestion control",
         [](Options& o, const char* value) { o.session.keys.cc_key = parse_key(value); }},
    Flag{"pm-key", 0, required_argument, "KEY", "the key for counters",
         [](Options& o, const char* value) { o.session.keys.pm_key = parse_key(value); }},
    Flag{"format", 0, required_argument, "table|json|csv", "how results are printed",
         [](Options& o, const char* value) { o.format = parse_format(value); }},
    Flag{"read-only", 0, no_argument, "", "refuse whatever would change a device",
         [](Options& o, const char* /*value*/) { o.session.engine.read_only = true; }},
    Flag{"pcap", 0, required_argument, "FILE", "record all MADs for Wireshark, without their keys",
         [](Options& o, const char* value) { set_once(o.session.capture, value); }},
    Flag{"history", 0, required_argument, "FILE", "keep the fabric's history in this file",
         [](Options& o, const char* value) {
           if (*value == '\0') fail(ErrorKind::usage, "it needs a file's name");
           set_once(o.session.history, value);
         }},
    Flag{"sim", 0, optional_argument, "FILE", "use a simulated fabric: the demo, a topology file or a snapshot",
         [](Options& o, const char* value) {
           o.session.simulate = true;
           if (value != nullptr) set_once(o.session.topology, value);
         }},
    Flag{"help", 'h', no_argument, "", "show this", [](Options& o, const char* /*value*/) { o.wants_help = true; }},
    Flag{"version", 'V', no_argument, "", "show the version",
         [](Options& o, const char* /*value*/) { o.wants_version = true; }},
};

int code_of(const Flag& flag) {
  constexpr int past_letters = 256;
  return flag.letter != 0 ? flag.letter : past_letters + static_cast<int>(&flag - flags.data());
}

std::optional<std::uint64_t> key_in_environment(const char* variable) {
  const char* key = std::getenv(variable);
  if (key == nullptr || *key == '\0') return std::nullopt;
  return within(variable, [key] { return parse_key(key); });
}

using GivenFlags = std::set<std::string_view>;

/// The site's own file speaks of the real fabric, so a simulated one does without it.
void fill_in_defaults(Options& options, const GivenFlags& given) {
  commands::SessionOptions& session = options.session;
  if (options.wants_help || options.wants_version || (session.simulate && !options.config)) return;
  const commands::SessionOptions site =
      options.config ? commands::parse_ibdiag_conf(TextFile::read(*options.config)) : commands::site_options();
  if (!given.contains("Ca")) session.port.device = site.port.device;
  if (!given.contains("Port")) session.port.number = site.port.number;
  if (!given.contains("timeout")) session.engine.timeout = site.engine.timeout;
  if (!given.contains("m-key")) session.keys.m_key = site.keys.m_key;
  if (!given.contains("sm-key")) session.sm_key = site.sm_key;
}

/// Every user of the host can read a process's arguments.
void hide_from_ps(char* argument) { std::fill_n(argument, std::string_view(argument).size(), '*'); }

/// What follows an = is left out, since it may be a key.
[[noreturn]] void fail_bad_flag(std::string_view word, bool lacks_value) {
  const std::string_view name =
      word.substr(0, word.starts_with("--") ? word.find('=') : word.find_first_of("=0123456789"));
  if (lacks_value) fail(ErrorKind::usage, "{} needs a value", quote(name));
  std::vector<std::string> known;
  known.reserve(flags.size());
  for (const Flag& flag : flags) known.push_back(fmt::format("--{}", flag.name));
  if (std::ranges::count(known, name) > 0) fail(ErrorKind::usage, "{} takes no value", quote(name));
  const std::string near = suggest(name, known);
  fail(ErrorKind::usage, "there is no option {}{}", quote(name), near.empty() ? "; `ibsh --help` lists them" : near);
}

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  GivenFlags given;
  for (const auto& [variable, flag, key] : {std::tuple("IBSH_M_KEY", "m-key", &options.session.keys.m_key),
                                            std::tuple("IBSH_SM_KEY", "sm-key", &options.session.sm_key)}) {
    const auto value = key_in_environment(variable);
    *key = value.value_or(0);
    if (value) given.insert(flag);
  }
  std::string letters = "+:";
  std::vector<option> long_options;
  for (const Flag& flag : flags) {
    long_options.push_back({flag.name, flag.argument, nullptr, code_of(flag)});
    if (flag.letter != 0) letters += fmt::format("{}{}", flag.letter, flag.argument == required_argument ? ":" : "");
  }
  long_options.emplace_back();
  for (;;) {
    const char* const word = argv[optind];
    const int code = getopt_long(argc, argv, letters.c_str(), long_options.data(), nullptr);
    options.were_ended = word != nullptr && std::string_view(word) == "--";
    if (code == -1) break;
    const auto* flag = std::ranges::find(flags, code, code_of);
    if (flag == flags.end()) fail_bad_flag(word, code == ':');
    within(flag->letter != 0 ? fmt::format("-{}", flag->letter) : fmt::format("--{}", flag->name),
           [&] { flag->apply(options, optarg); });
    given.insert(flag->name);
    if (optarg != nullptr && (flag->value_name == "KEY" || may_hold_key(optarg))) hide_from_ps(optarg);
  }
  options.operands.assign(argv + optind, argv + argc);
  // A key follows its name, in the same word or the next.
  bool follows_name = false;
  for (char* operand : std::span(argv + optind, argv + argc)) {
    const bool has_name = may_hold_key(operand);
    if (std::exchange(follows_name, has_name) || has_name) hide_from_ps(operand);
  }
  fill_in_defaults(options, given);
  return options;
}

std::vector<FlagHelp> flag_helps() {
  std::vector<FlagHelp> helps;
  for (const Flag& flag : flags) {
    std::vector<std::string> names{fmt::format("--{}", flag.name)};
    if (flag.letter != 0) names.insert(names.begin(), fmt::format("-{}", flag.letter));
    std::string form = join(names, ", ");
    if (flag.argument == required_argument) form += fmt::format(" {}", flag.value_name);
    if (flag.argument == optional_argument) form += fmt::format("[={}]", flag.value_name);
    helps.push_back({names, form, flag.argument == required_argument, flag.value_name, flag.help});
  }
  return helps;
}

std::string usage() {
  std::string text;
  for (const auto& [form, meaning] : invocations)
    text += fmt::format("{:<7}{:<34}{}\n", text.empty() ? "Usage:" : "", form, meaning);
  text += "\nOptions:\n";
  for (const FlagHelp& flag : flag_helps()) text += fmt::format("  {:<26}{}\n", flag.form, flag.help);
  return text + fmt::format("\nCommands: {}\n`ibsh help COMMAND` explains each.\n{}\n",
                            join(commands::command_words(), ", "), exit_statuses);
}

}  // namespace ibsh::shell
