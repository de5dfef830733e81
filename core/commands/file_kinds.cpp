#include "commands/file_kinds.h"

#include "base/read_file.h"
#include "base/read_text.h"
#include "base/text.h"
#include "image/layout.h"
#include "model/files/fabric_file.h"
#include "model/problems.h"
#include "readings/catalog.h"

namespace ibsh::commands {
namespace {

/// Whether the file begins with `first`, and has `mark` near its beginning.
bool opens_with(const std::string& path, std::string_view first, std::string_view mark = "") {
  const std::string start = read_start(path, 512);
  return trim(start).starts_with(first) && start.find(mark) != std::string::npos;
}

/// Looks for a mark in pieces of a file, also where it spans two.
class MarkFinder {
 public:
  explicit MarkFinder(std::string_view mark) : mark_(mark) {}

  void feed(std::string_view piece) {
    tail_ += piece;
    is_found_ = is_found_ || tail_.find(mark_) != std::string::npos;
    tail_.erase(0, tail_.size() - std::min(tail_.size(), mark_.size()));
  }
  bool is_found() const { return is_found_; }

 private:
  std::string_view mark_;
  std::string tail_;
  bool is_found_ = false;
};

bool is_made_up_image(const std::string& path) {
  if (!opens_with(path, "MTFW")) return false;
  MarkFinder finder(image::made_up_mark);
  read_file(path, [&](std::span<const std::uint8_t> piece) {
    finder.feed({reinterpret_cast<const char*>(piece.data()), piece.size()});
  });
  return finder.is_found();
}

bool is_partial_fabric(const std::string& path) {
  return !problems_in(model::read_fabric_file(path, readings::catalog())).empty();
}

bool has_text(const std::string& path, std::string_view mark) {
  MarkFinder finder(mark);
  read_text(path, [&](std::string_view piece) { finder.feed(piece); });
  return finder.is_found();
}

bool is_marked_incomplete(const std::string& path) { return has_text(path, "\n# incomplete"); }

/// "Mar 04 09:15:00 0x01 -> text", to which ibis itself adds microseconds and a thread.
bool is_ibis_log(const std::string& path) {
  const std::string start = read_start(path, 80);
  const std::size_t arrow = start.find(" -> ");
  return arrow != std::string::npos && std::ranges::count(start.substr(0, arrow), ':') == 2;
}

}  // namespace

constexpr FileKind snapshot_file{
    "snapshot", [](const std::string& path) { return opens_with(path, "{", "\"ibsh-snapshot\""); }, is_partial_fabric};
constexpr FileKind bundle_file{"bundle of a selftest", [](const std::string& path) {
                                 return snapshot_file.describes(path) && has_text(path, R"({"name":"selftest",)");
                               }};
constexpr FileKind topology_file{
    "topology file", [](const std::string& path) { return opens_with(path, "#", "# Topology file: generated"); },
    is_partial_fabric};
constexpr FileKind graph_file{"graph of a fabric",
                              [](const std::string& path) { return opens_with(path, "graph fabric {"); },
                              is_marked_incomplete};
constexpr FileKind slurm_file{
    "topology.conf by ibsh",
    [](const std::string& path) { return opens_with(path, "# For TopologyPlugin=topology/tree. Written by ibsh."); },
    is_marked_incomplete};
constexpr FileKind table_file{"dump of forwarding tables",
                              [](const std::string& path) { return opens_with(path, "Unicast lids ["); },
                              is_marked_incomplete};
constexpr FileKind metrics_file{"file of ibsh's metrics",
                                [](const std::string& path) { return opens_with(path, "# HELP ibsh_"); }};
constexpr FileKind report_file{"fabric report", [](const std::string& path) {
                                 return opens_with(path, "<!DOCTYPE html>", "<title>Fabric report: ");
                               }};
constexpr FileKind made_up_image_file{"made-up image", is_made_up_image};
constexpr FileKind ibis_log_file{"log of ibis", is_ibis_log};
constexpr FileKind plain_bytes{};

}  // namespace ibsh::commands
