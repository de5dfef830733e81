#include <filesystem>

#include "attributes/field.h"
#include "base/read_file.h"
#include "base/text.h"
#include "commands/command.h"
#include "commands/output_file.h"
#include "integrity/handover.h"

namespace ibsh::commands {
namespace {

using integrity::Domain;

bool parse_flag(std::string_view text) { return attributes::codec::flag().parse(text, {}) != 0; }

bool apply_dif_setting(integrity::T10Dif& dif, std::string_view name, std::string_view value) {
  using integrity::T10Dif;
  const std::map<std::string_view, std::uint16_t T10Dif::*> words{
      {"seed", &T10Dif::seed}, {"app_tag", &T10Dif::app_tag}, {"app_mask", &T10Dif::app_mask}};
  const std::map<std::string_view, bool T10Dif::*> flags{
      {"remap", &T10Dif::remap}, {"app_escape", &T10Dif::app_escape}, {"ref_escape", &T10Dif::ref_escape}};
  if (name == "ref_tag") dif.ref_tag = parse_number<std::uint32_t>(value);
  if (words.contains(name)) dif.*words.at(name) = parse_number<std::uint16_t>(value);
  if (flags.contains(name)) dif.*flags.at(name) = parse_flag(value);
  return name == "ref_tag" || words.contains(name) || flags.contains(name);
}

void apply_setting(Domain& domain, std::string_view name, std::string_view value) {
  constexpr std::size_t largest_block = 1U << 24U;
  auto* dif = std::get_if<integrity::T10Dif>(&domain.scheme);
  if (name == "block") {
    domain.block_size = parse_in_range(value, 1, largest_block);
  } else if (name == "check_mask") {
    domain.check_mask = parse_number<std::uint8_t>(value);
  } else if (dif == nullptr || !apply_dif_setting(*dif, name, value)) {
    fail(ErrorKind::usage, "this domain has no such setting; `help sig insert` lists them");
  }
}

/// "crc32", or "dif,block=4096,ref_tag=7,app_escape". A flag without a value is on.
Domain parse_domain(const std::string& text) {
  const std::string lower = lowercase(text);
  const auto words = split_list(lower);
  const std::string_view kind = words.empty() ? "" : words[0];
  if (kind != "dif" && kind != "crc32")
    fail(ErrorKind::usage, "{} is no domain: it must start with dif or crc32", quote(text));
  Domain domain{integrity::Crc32{}};
  if (kind == "dif") domain.scheme = integrity::T10Dif{};
  for (const std::string_view word : std::span(words).subspan(1)) {
    const std::size_t equals = word.find('=');
    within(quote(word), [&] {
      apply_setting(domain, word.substr(0, equals), equals == std::string_view::npos ? "on" : word.substr(equals + 1));
    });
  }
  return domain;
}

/// Returns the size of the data.
std::uint64_t stream(Session& session, const std::string& path, integrity::Handover handover) {
  constexpr unsigned mebibyte_bits = 20;
  std::error_code unknown_for_a_pipe;
  const std::uintmax_t size = std::filesystem::file_size(path, unknown_for_a_pipe);
  std::uint64_t done = 0;
  Monitor& monitor = session.monitor();
  read_file(path, [&](std::span<const std::uint8_t> piece) {
    if (monitor.take_stop_request()) fail(ErrorKind::interrupted, "interrupted");
    handover.feed(piece);
    done += piece.size();
    monitor.progress("reading", done >> mebibyte_bits, (unknown_for_a_pipe ? done : size) >> mebibyte_bits, "MiB");
  });
  if (done == 0) fail(ErrorKind::file, "{} is empty", quote(path));
  within(quote(path), [&] { handover.finish(); });
  return handover.data_size();
}

Result rewrite(Session& session, const Domain& from, const Domain& to, const Arguments& arguments) {
  const std::string& input = arguments.words[arguments.words.size() - 2];
  AtomicFile output(replaceable(session, arguments, arguments.words.back(), plain_bytes));
  try {
    const std::uint64_t size = stream(session, input, {from, to, [&](auto bytes) { output.write(bytes); }});
    output.commit();
    return {Record{{"data_bytes", size}}};
  } catch (const integrity::BadBlock& bad) {
    fail(bad.kind(), "{}: {}; nothing was written", quote(input), bad.what());
  }
}

Result insert(Session& session, const Arguments& arguments) {
  return rewrite(session, {}, parse_domain(arguments.words[0]), arguments);
}
Result strip(Session& session, const Arguments& arguments) {
  return rewrite(session, parse_domain(arguments.words[0]), {}, arguments);
}
Result convert(Session& session, const Arguments& arguments) {
  return rewrite(session, parse_domain(arguments.words[0]), parse_domain(arguments.words[1]), arguments);
}

Result check(Session& session, const Arguments& arguments) {
  const Domain domain = parse_domain(arguments.words[0]);
  const unsigned present = std::holds_alternative<integrity::Crc32>(domain.scheme) ? 0xf0 : 0xff;
  if ((domain.check_mask & present) == 0)
    fail(ErrorKind::value, "check_mask selects none of this domain's bytes ({:#x}), so any file would pass", present);
  try {
    const std::uint64_t size = stream(session, arguments.words[1], {domain, {}, [](auto /*bytes*/) {}});
    return {Record{{"ok", true}, {"data_bytes", size}}};
  } catch (const integrity::BadBlock& bad) {
    const auto hex = [&](std::uint32_t value) { return fmt::format("0x{:0{}x}", value, 2 * bad.mismatch.size); };
    return {.value = Record{{"ok", false},
                            {"block", bad.block},
                            {"offset", bad.offset},
                            {"field", bad.mismatch.field},
                            {"expected", hex(bad.mismatch.expected)},
                            {"actual", hex(bad.mismatch.actual)}},
            .has_findings = true};
  }
}

}  // namespace

std::vector<Command> signature_commands() {
  const Parameter input{"IN"};
  const Parameter output{"OUT"};
  constexpr std::string_view domains =
      "A domain is crc32 or dif (T10-DIF), with settings after commas, as in dif,block=4096,ref_tag=7. Both take block "
      "and check_mask; dif also takes seed, app_tag, app_mask, ref_tag, remap, app_escape and ref_escape.";
  return {
      {"sig insert",
       {{"DOMAIN"}, input, output},
       {replace_option},
       "Add a signature after each block of a file",
       domains,
       "ib sig insert dif,ref_tag=7 image.bin tagged.dif",
       insert},
      {"sig check",
       {{"DOMAIN"}, input},
       {},
       "Find the first block whose signature is wrong",
       domains,
       "ib sig check dif image.dif",
       check},
      {"sig strip",
       {{"DOMAIN"}, input, output},
       {replace_option},
       "Check a file's signatures and remove them",
       domains,
       "ib sig strip dif image.dif plain.bin",
       strip},
      {"sig convert",
       {{"FROM"}, {"TO"}, input, output},
       {replace_option},
       "Check one domain's signatures and write another's",
       domains,
       "ib sig convert dif crc32,block=4096 image.dif image.crc",
       convert},
  };
}

}  // namespace ibsh::commands
