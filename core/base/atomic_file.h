#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace ibsh {

/// A file that appears whole or not at all: until `commit`, whatever was at its path stays as it is.
class AtomicFile {
 public:
  explicit AtomicFile(const std::string& path);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::span<const std::uint8_t> bytes);
  void commit();

  /// For a signal handler that is about to end the process: removes what uncommitted files have on disk.
  static void remove_unfinished();

 private:
  void take_temporary_name();
  [[noreturn]] void fail_to_write() const;

  std::string name_;  ///< as the user gave it
  std::string path_;
  std::string temporary_;  ///< empty while the file has no name
  int descriptor_ = -1;
};

void write_atomically(const std::string& path, std::string_view text);

}  // namespace ibsh
