#include "suspects/job_log.h"

#include "base/error.h"
#include "base/number.h"
#include "base/pasted_text.h"
#include "base/read_text.h"
#include "base/text.h"

namespace ibsh::suspects {
namespace {

using model::Timestamp;

constexpr std::string_view digits = "0123456789";
constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.";
/// What matters of a line is near its start, and a progress bar can be megabytes long.
constexpr std::size_t longest_part = 4096;

bool has(std::string_view line, std::string_view part) { return line.find(part) != std::string_view::npos; }
std::string_view run_of(std::string_view text, std::string_view letters) {
  return text.substr(0, text.find_first_not_of(letters));
}

/// Empty if the marker is missing.
std::string_view after(std::string_view line, std::string_view marker) {
  const std::size_t start = line.find(marker);
  return start == std::string_view::npos ? "" : line.substr(start + marker.size());
}

/// The name in "gpu005:1234:1301 [3]" or "[gpu005:1234 :0:1234]".
std::string host_in(std::string_view line) {
  for (std::size_t colon = 0; (colon = line.find(':', colon + 1)) != std::string_view::npos;) {
    std::string_view rest = line.substr(colon + 1);
    const std::string_view process = run_of(rest, digits);
    if (process.empty()) continue;
    rest = rest.substr(process.size() + run_of(rest.substr(process.size()), " ").size());
    if (!rest.starts_with(':') || run_of(rest.substr(1), digits).empty()) continue;
    rest.remove_prefix(run_of(rest, "0123456789:").size());
    const std::size_t start = line.find_last_not_of(name_letters, colon - 1) + 1;
    const std::string_view name = line.substr(start, colon - start);
    // A time of day has this shape too.
    const bool is_time = name.find_first_not_of("0123456789-.T") == std::string_view::npos;
    if (!is_time && name.size() <= 255 && (rest.starts_with(" [") || rest.starts_with(']'))) return std::string(name);
  }
  return "";
}

/// UCX's seconds since 1970, a date with its time, or PyTorch's "[E1229 03:12:05.123".
std::optional<Timestamp> time_in(std::string_view line, Timestamp now) {
  for (std::size_t open = 0; (open = line.find("[1", open)) != std::string_view::npos; ++open) {
    const std::string_view seconds = run_of(line.substr(open + 1), "0123456789.");
    if (seconds.find('.') == 10) return history::try_parse_time(seconds, now);
  }
  for (std::size_t colon = 2; (colon = line.find(':', colon + 1)) != std::string_view::npos;) {
    if (colon + 6 > line.size() || line[colon + 3] != ':' || (line[colon - 3] != ' ' && line[colon - 3] != 'T'))
      continue;
    const std::string_view before = line.substr(0, colon - 3);
    std::string clock(run_of(line.substr(colon - 2), "0123456789:.+-Z"));
    while (!clock.empty() && std::string_view(":.+-").find(clock.back()) != std::string_view::npos) clock.pop_back();
    const std::string_view date = before.substr(before.find_last_not_of("0123456789-/") + 1);
    if (date.size() == 10) {
      if (const auto time = history::try_parse_time(fmt::format("{} {}", date, clock), now)) return time;
    } else if ((date.size() == 3 || date.size() == 4) && before.size() > date.size() &&
               has("IWEF", before.substr(before.size() - date.size() - 1, 1))) {
      const auto year = parse_number<unsigned>(history::iso_time(now).substr(0, 4));
      for (const unsigned each : {year, year - 1}) {
        const auto time = history::try_parse_time(
            fmt::format("{}-{}-{} {}", each, date.substr(0, date.size() - 2), date.substr(date.size() - 2), clock),
            now);
        if (time && *time < now + std::chrono::days(1)) return time;
      }
    }
  }
  return std::nullopt;
}

std::string adapter_in(std::string_view line) {
  for (const std::string_view marker : {" hca ", " on mlx", " mlx"}) {
    for (std::string_view rest = after(line, marker); !rest.empty(); rest = after(rest, marker)) {
      const std::string name = (marker.ends_with("mlx") ? "mlx" : "") + std::string(run_of(rest, name_letters));
      if (name.size() <= 64 && (marker == " hca " || !has(name, "."))) return name;
    }
  }
  const std::string_view device = run_of(after(line, " on "), name_letters);
  return has(line, fmt::format("{}:1/IB", device)) ? std::string(device.substr(0, 64)) : "";
}

std::optional<Guid> guid_in_address(std::string_view text, std::uint64_t flipped_bits) {
  const auto gid = try_parse_gid(text.substr(0, text.find('%')));
  return gid && gid->prefix >> 48U == 0xfe80 ? std::optional(Guid{gid->guid.value ^ flipped_bits}) : std::nullopt;
}

/// The number in "error 12", "status=12" or "status=IBV_WC_RETRY_EXC_ERR(12)".
std::optional<std::uint64_t> status_in(std::string_view line) {
  std::string_view rest = has(line, "status=") ? after(line, "status=") : after(line, "with error ");
  if (run_of(rest, digits).empty()) rest = after(rest, "(");
  return try_parse_number(run_of(rest, digits));
}

}  // namespace

void JobLog::read_line(std::string_view line) {
  const std::string plain = without_colour(with_plain_spaces(line.substr(0, longest_part)));
  line = plain;
  if (const auto time = time_in(line, now_); time && !failed_at_) {
    last_time_ = time;
    if (!failures.empty()) failed_at_ = time;
  }
  const bool is_nccl = has(line, "NCCL WARN") || has(line, "NCCL INFO") || has(line, "NET/IB");
  const bool is_ucx = has(line, " UCX ") || has(line, "ib_mlx5") || has(line, "rc_verbs") || has(line, "rqpn") ||
                      has(line, "retry count exceeded") || has(line, "completion with error");
  if (!is_nccl && !is_ucx) return;
  const std::string host = host_in(line);
  if (!host.empty()) hosts.insert(host);
  if (is_nccl && !host.empty()) read_nccl(line, host);
  if (!is_nccl) read_ucx(line, host.empty() ? last_ucx_host_ : host);
  if (!failures.empty() && !failed_at_) failed_at_ = time_in(line, now_);
  if (std::max({hosts.size(), addresses.size(), known_.size()}) > most_entries)
    fail(ErrorKind::file, "it has more than {} hosts, addresses or different errors", most_entries);
}

void JobLog::add(Failure failure) {
  if (known_.insert(failure).second) failures.push_back(std::move(failure));
}

void JobLog::read_nccl(std::string_view line, const std::string& host) {
  if (has(line, "NCCL INFO") && (has(line, "Bootstrap") || has(line, "OOB") || has(line, "NET/Socket : Using"))) {
    for (const std::string_view word : split(line, ' ')) {
      const std::string_view address = after(word.substr(0, word.find('<')), ":");
      if (has(word, "<") && !address.empty()) addresses[printable(address.substr(0, address.find('%')))] = host;
    }
  } else if (has(line, "Got completion") || has(line, "Got CQE with error")) {
    // Memory that was not registered or is not the peer's to give, and an ill-formed request.
    constexpr std::array<std::uint64_t, 6> of_the_hosts{1, 2, 4, 9, 10, 11};
    if (std::ranges::count(of_the_hosts, status_in(line)) > 0) ++errors_of_hosts;
    const std::string_view peer = after(line, "from peer ");
    const std::string_view address = peer.substr(0, std::min<std::size_t>(peer.find_first_of("<% "), 255));
    // An IPoIB interface's link-local address is its port's GUID with one bit flipped.
    add({host, adapter_in(line), printable(address), {}, guid_in_address(address, std::uint64_t{2} << 56U)});
  } else if (has(line, "NCCL WARN") && has(line, "async") && !has(line, "client reregistration")) {
    add({.host = host, .adapter = adapter_in(line), .is_of_own_port = true});
  }
}

void JobLog::read_ucx(std::string_view line, const std::string& host) {
  if (host.empty()) return;
  if (has(line, "retry count exceeded") || has(line, "completion with error")) {
    add(awaiting_peer_[host] = {host, adapter_in(line)});
    last_ucx_host_ = host;
  } else if (has(line, "IB Async event") && has(line, "port error")) {
    add({.host = host, .adapter = adapter_in(line), .is_of_own_port = true});
  }
  const auto lid = try_parse_number(run_of(after(line, has(line, "dlid=") ? "dlid=" : "rlid "), digits));
  const auto awaiting = awaiting_peer_.find(host);
  if (!lid || *lid > Lid::last_unicast || awaiting == awaiting_peer_.end()) return;
  Failure whole = awaiting->second;
  whole.peer_lid = assigned_lid(static_cast<std::uint16_t>(*lid));
  whole.peer_guid = guid_in_address(run_of(after(line, "dgid="), "0123456789abcdef:"), 0);
  // It is mostly the last, and is looked for only once.
  if (const auto half = std::ranges::find(failures.rbegin(), failures.rend(), awaiting->second);
      half != failures.rend())
    failures.erase(std::next(half).base());
  known_.erase(awaiting->second);
  awaiting_peer_.erase(awaiting);
  add(std::move(whole));
}

JobLog read_job_log(const std::string& path, Timestamp now) {
  JobLog log(now);
  const std::string name = printable(path);
  std::string line;
  const auto end_line = [&] { within(name, [&] { log.read_line(std::exchange(line, {})); }); };
  const auto read_piece = [&](std::string_view piece) {
    constexpr std::string_view line_ends("\r\n\0", 3);
    for (std::size_t end = 0; !piece.empty(); piece.remove_prefix(std::min(end + 1, piece.size()))) {
      end = std::min(piece.find_first_of(line_ends), piece.size());
      line += piece.substr(0, std::min(end, longest_part - line.size()));
      if (end < piece.size() && !line.empty()) end_line();
    }
  };
  read_text(path, read_piece, Holes::allowed);
  end_line();
  return log;
}

}  // namespace ibsh::suspects
