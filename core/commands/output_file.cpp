#include "commands/output_file.h"

#include <filesystem>

#include "base/error.h"
#include "base/gzip.h"
#include "base/read_text.h"
#include "base/stop_point.h"
#include "base/text.h"
#include "firmware/backup.h"

namespace ibsh::commands {
namespace {

std::string named(const std::string& path) {
  if (path == "-") fail(ErrorKind::usage, "\"-\" is not standard output here: name a file");
  return path;
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code missing;
  return std::filesystem::equivalent(one, other, missing);
}

bool has_content(const std::string& path) {
  std::error_code left_to_the_write;
  return std::filesystem::is_regular_file(path, left_to_the_write) &&
         std::filesystem::file_size(path, left_to_the_write) > 0;
}

void require_not_the_sessions(const Session& session, const std::string& path) {
  if (std::ranges::any_of(session.files(), [&](const std::string& file) { return is_same_file(path, file); }))
    fail(ErrorKind::refused, "{} is a file that ibsh was started with: give another to write", quote(path));
}

void require_own_kind(const std::string& path, const FileKind& kind, std::string_view way_round) {
  if (!has_content(path) || (kind.describes != nullptr && kind.describes(path))) return;
  std::string what = kind.name.empty() ? "exists" : fmt::format("is no {}", kind.name);
  if (snapshot_file.describes(path)) what = "is a snapshot";
  if (firmware::is_backup(bytes_in(read_start(path, 256)))) what = "is a firmware backup";
  fail(ErrorKind::refused, "{} {}, and would be lost. Give another name, or {}", quote(path), what, way_round);
}

}  // namespace

std::string replaceable(const Session& session, const Arguments& arguments, const std::string& path,
                        const FileKind& kind) {
  require_not_the_sessions(session, named(path));
  if (!arguments.has(replace_option.name)) require_own_kind(path, kind, "add -force to replace it");
  return path;
}

std::string replaceable(const Session& session, const std::string& path, const FileKind& kind) {
  require_not_the_sessions(session, path);
  require_own_kind(path, kind, "delete it first");
  return path;
}

void require_nothing_lost(const std::string& path, const FileKind& kind, std::span<const Problem> problems) {
  if (problems.empty() || kind.is_partial == nullptr || !has_content(path) || !kind.describes(path)) return;
  std::string what = fmt::format("a whole {}", kind.name);
  try {
    if (kind.is_partial(path)) return;
  } catch (const Error& error) {
    if (error.kind() == ErrorKind::interrupted) throw;
    what = fmt::format("a {} that cannot be read here, but may be whole", kind.name);
  }
  fail(ErrorKind::refused, "{} is {}, and this one is partial ({}{}). Nothing was written: give another name",
       quote(path), what, problems.front().describe(),
       problems.size() > 1 ? fmt::format("; and {} more", problems.size() - 1) : "");
}

void require_no_input(const std::string& path, const Arguments& arguments,
                      std::initializer_list<std::string_view> options) {
  for (const std::string_view option : options) {
    if (std::ranges::any_of(arguments.values(option), [&](const auto& input) { return is_same_file(path, input); }))
      fail(ErrorKind::usage, "{} is the file to be read: give another to write", quote(path));
  }
}

OutputFile::OutputFile(const Session& session, const Arguments& arguments, const std::string& path,
                       const FileKind& kind)
    : file_(replaceable(session, arguments, path, kind)), is_compressed_(lowercase(path).ends_with(".gz")) {}

void OutputFile::write(std::string_view text) {
  constexpr std::size_t piece_size = std::size_t{1} << 20U;
  stop_point(text.size());
  pending_ += text;
  if (pending_.size() >= piece_size) flush();
}

void OutputFile::commit() {
  flush();
  file_.commit();
}

void OutputFile::flush() {
  // gzip's format allows one stream after another.
  if (is_compressed_) {
    file_.write(gzip(pending_));
  } else {
    file_.write(bytes_in(pending_));
  }
  pending_.clear();
}

}  // namespace ibsh::commands
