#include "commands/output_file.h"

#include <filesystem>

#include "base/error.h"
#include "base/gzip.h"
#include "base/read_text.h"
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

std::string checked(const Session& session, const std::string& path, OutputFile::Kind kind) {
  if (std::error_code left_to_the_write; !std::filesystem::is_regular_file(path, left_to_the_write)) return path;
  if (std::ranges::any_of(session.files(), [&](const std::string& file) { return is_same_file(path, file); }))
    fail(ErrorKind::refused, "{} is a file that ibsh was started with: give another to write", quote(path));
  const std::string start = read_start(path, 256);
  const bool is_snapshot = start.find("\"ibsh-snapshot\"") != std::string::npos;
  if (firmware::is_backup(bytes_in(start)) || (is_snapshot && kind != OutputFile::Kind::snapshot)) {
    fail(ErrorKind::refused, "{} is a {}, which this would destroy. Write another file, or delete that one first",
         quote(path), is_snapshot ? "snapshot" : "firmware backup");
  }
  return path;
}

}  // namespace

std::string replaceable(const Session& session, const std::string& path) {
  return checked(session, path, OutputFile::Kind::other);
}

void require_no_input(const std::string& path, const Arguments& arguments,
                      std::initializer_list<std::string_view> options) {
  for (const std::string_view option : options) {
    if (is_same_file(path, arguments.option(option).value_or("")))
      fail(ErrorKind::usage, "{} is the file to be read: give another to write", quote(path));
  }
}

OutputFile::OutputFile(const Session& session, const std::string& path, Kind kind)
    : file_(checked(session, named(path), kind)), is_compressed_(lowercase(path).ends_with(".gz")) {}

void OutputFile::write(std::string_view text) {
  constexpr std::size_t piece_size = std::size_t{1} << 20U;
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
