#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <filesystem>
#include <random>

#include "base/error.h"
#include "base/text.h"

namespace ibsh {
namespace {

/// The temporary names in use, where a signal handler can read them. No command writes more than two files at a time.
std::array<std::atomic<const char*>, 8> temporary_names;

void swap_temporary_name(const char* old_name, const char* new_name) {
  for (auto& slot : temporary_names) {
    const char* expected = old_name;
    if (slot.compare_exchange_strong(expected, new_name)) return;
  }
}

}  // namespace

AtomicFile::AtomicFile(const std::string& path) : name_(path), path_(path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  // Renaming onto a device or a link would replace that, not write to it.
  if (exists && !S_ISREG(old.st_mode)) fail(ErrorKind::file, "cannot write {}: it is no regular file", quote(path));
  if (exists) path_ = std::filesystem::canonical(path);
  const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
  // A file without a name vanishes even with SIGKILL. NFS has no such files, and linking one needs /proc.
  const std::filesystem::path folder = std::filesystem::path(path_).parent_path() / ".";
  if (access("/proc/self/fd", X_OK) == 0) descriptor_ = open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
  if (descriptor_ < 0) {
    take_temporary_name();
    descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }
  if (descriptor_ < 0) {
    swap_temporary_name(temporary_.c_str(), nullptr);
    fail_to_write();
  }
  if (!exists) return;
  // Whoever could read the old file must be able to read the new one. Only root may give a file away.
  std::ignore = fchown(descriptor_, geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
  fchmod(descriptor_, mode);
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  if (temporary_.empty()) return;
  unlink(temporary_.c_str());
  swap_temporary_name(temporary_.c_str(), nullptr);
}

void AtomicFile::take_temporary_name() {
  temporary_ = fmt::format("{}.{:08x}.part", path_, std::random_device()());
  swap_temporary_name(nullptr, temporary_.c_str());
}

void AtomicFile::remove_unfinished() {
  for (const auto& slot : temporary_names) {
    if (const char* name = slot) unlink(name);
  }
}

void AtomicFile::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail_to_write();
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

void AtomicFile::commit() {
  if (fsync(descriptor_) != 0) fail_to_write();
  if (temporary_.empty()) {
    // A link cannot replace a file, so it takes a rename as well.
    take_temporary_name();
    const std::string nameless = fmt::format("/proc/self/fd/{}", descriptor_);
    if (linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) != 0) fail_to_write();
  }
  if (rename(temporary_.c_str(), path_.c_str()) != 0) fail_to_write();
  swap_temporary_name(temporary_.c_str(), nullptr);
  temporary_.clear();
  // A backup's name must outlast a power cut too. Some file systems cannot sync a folder, and the file is whole anyway.
  const int folder = open(std::filesystem::absolute(path_).parent_path().c_str(), O_RDONLY | O_CLOEXEC);
  fsync(folder);
  close(folder);
}

void AtomicFile::fail_to_write() const {
  fail(ErrorKind::io, "cannot write {}: {}", quote(name_), describe_errno(errno));
}

void write_atomically(const std::string& path, std::string_view text) {
  AtomicFile file(path);
  file.write({reinterpret_cast<const std::uint8_t*>(text.data()), text.size()});
  file.commit();
}

}  // namespace ibsh
