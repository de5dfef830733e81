#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "commands/dispatch.h"
#include "image/made_up.h"
#include "sim/simulator.h"
#include "tests/support/fabrics.h"

namespace ibsh::test {

using Content = std::vector<std::uint8_t>;

/// Asks to stop at the report of progress that it is told to.
class Impatient : public Monitor {
 public:
  std::optional<sim::Trigger> stop;
  std::function<void()> on_stop = [this] { request_stop(); };
  std::function<void()> on_warning = [] {};
  std::function<void(std::string_view)> on_task = [](std::string_view /*task*/) {};

  void warn(std::string_view /*message*/) override { on_warning(); }

  void progress(std::string_view task, std::size_t /*done*/, std::size_t /*known*/, std::string_view unit) override {
    on_task(task);
    if (unit == "KiB" && strikes(stop)) on_stop();
  }
};

/// A host on a switch, behind which are a Quantum, an InfiniScale IV and a Switch-IB 2. Tests run whole commands, and
/// judge them by the simulated chips, which they read directly.
class FlashBench : public testing::Test {
 protected:
  static constexpr FirmwareVersion old_version{27, 2008, 1000};
  static constexpr FirmwareVersion new_version{27, 2012, 1010};
  static constexpr model::NodeId hub = 1;
  static constexpr model::NodeId managed = 2;
  static constexpr model::NodeId legacy = 3;
  static constexpr model::NodeId direct = 4;

  FlashBench() {
    std::filesystem::create_directory(folder);
    save("bench.net", bytes_in(R"(
      Hca 1 "host"
      [1] "hub"[1]
      Switch 4 "hub"
      [1] "host"[1]
      [2] "managed"[1]
      [3] "legacy"[1]
      [4] "direct"[1]
      Switch 1 "managed"
      [1] "hub"[2]
      vendid=0x2c9
      devid=0xbd36
      Switch 1 "legacy"
      [1] "hub"[3]
      vendid=0x2c9
      devid=0xcf08
      Switch 1 "direct"
      [1] "hub"[4]
    )"));
    save("new.bin", new_image);
    save("fs3.bin", image::make_up({"MT_2630110032", new_version, wire::chip::switch_ib2}));
    power_on();
  }

  ~FlashBench() override { std::filesystem::remove_all(folder); }

  void power_on(unsigned retries = 3) {
    monitor.request_stop(Monitor::Stop::none);
    session.emplace(
        commands::SessionOptions{.engine = {.retries = retries}, .simulate = true, .topology = folder / "bench.net"},
        monitor);
    board(legacy).legacy_sector_size = 0x400;
    board(legacy).legacy_bank_size = 0x800;
  }

  sim::Device& device(model::NodeId id) { return session->simulator().network().device(id); }
  sim::Board& board(model::NodeId id) { return device(id).board; }

  void save(const std::string& name, std::span<const std::uint8_t> bytes) const {
    std::ofstream(folder / name, std::ios::binary) << std::string(bytes.begin(), bytes.end());
  }

  /// Runs `ib LINE`, in which @ stands for the folder.
  commands::Result ib(std::string_view line) {
    std::vector<std::string> words;
    for (const std::string_view word : split(line, ' '))
      words.push_back(word.starts_with('@') ? (folder / word.substr(1)).string() : std::string(word));
    return commands::run(*session, words);
  }

  static std::string cell(const commands::Result& result, std::string_view key) {
    return *result.value.as<List>()->front().find(key)->as<std::string>();
  }

  static Content read(const sim::Memory& memory, std::size_t address, std::size_t size) {
    Content content(size);
    memory.read(address, content);
    return content;
  }

  const std::filesystem::path folder = testing::TempDir() + fmt::format("ibsh-flash-{}", getpid());
  const Content new_image = image::make_up({"MT_0000000063", new_version, 0x24d});
  Impatient monitor;
  std::optional<commands::Session> session;
};

}  // namespace ibsh::test
