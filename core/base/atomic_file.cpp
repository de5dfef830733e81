#include "base/atomic_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <random>

#include "base/error.h"
#include "base/text.h"

namespace ibsh {

AtomicFile::AtomicFile(const std::string& path) : name_(path), path_(path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  // Renaming onto a device or a link would replace that, not write to it.
  if (exists && !S_ISREG(old.st_mode)) fail(ErrorKind::file, "cannot write {}: it is no regular file", quote(path));
  if (exists) path_ = std::filesystem::canonical(path);
  temporary_ = fmt::format("{}.{:08x}.part", path_, std::random_device()());
  const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
  descriptor_ = open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor_ < 0) fail_to_write();
  if (!exists) return;
  // Whoever could read the old file must be able to read the new one. Only root may give a file away.
  std::ignore = fchown(descriptor_, geteuid() == 0 ? old.st_uid : geteuid(), old.st_gid);
  fchmod(descriptor_, mode);
}

AtomicFile::~AtomicFile() {
  close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void AtomicFile::write(std::span<const std::uint8_t> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written < 0) fail_to_write();
    bytes = bytes.subspan(static_cast<std::size_t>(written));
  }
}

void AtomicFile::commit() {
  if (fsync(descriptor_) != 0 || rename(temporary_.c_str(), path_.c_str()) != 0) fail_to_write();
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
