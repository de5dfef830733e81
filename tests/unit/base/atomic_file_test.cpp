#include "base/atomic_file.h"

#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>

#include "base/text.h"
#include "base/text_file.h"

namespace ibsh::test {
namespace {

void die_while_writing(const std::string& path) {
  AtomicFile file(path);
  file.write(bytes_in("half of the new"));
  std::raise(SIGKILL);
}

TEST(AtomicFileDeathTest, AKillLeavesTheOldFile) {
  std::string folder = testing::TempDir() + "atomic-XXXXXX";
  ASSERT_NE(mkdtemp(folder.data()), nullptr);
  const std::string path = folder + "/snapshot.json";
  write_atomically(path, "old");
  EXPECT_EXIT(die_while_writing(path), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(TextFile::read(path).content, "old");
  write_atomically(path, "new");
  EXPECT_EQ(TextFile::read(path).content, "new");
  std::filesystem::remove_all(folder);
}

}  // namespace
}  // namespace ibsh::test
