#include "shell/interrupts.h"

#include <gtest/gtest.h>

#include <csignal>
#include <iostream>
#include <optional>

namespace ibsh::shell {
namespace {

/// Tells standard error how far it came.
void press_ctrl_c_twice(bool is_burning) {
  // A test that was started in the background would ignore it.
  std::signal(SIGINT, SIG_DFL);
  Tcl_FindExecutable(nullptr);
  Monitor monitor;
  interrupts::install(Tcl_CreateInterp(), monitor, interrupts::Mode::batch);
  std::optional<Monitor::Uninterrupted> burn;
  if (is_burning) burn.emplace(monitor);
  for (const char* press : {"first;", "second;"}) {
    std::raise(SIGINT);
    std::cerr << press;
  }
  burn.reset();
  interrupts::end_if_put_off();
}

TEST(InterruptsDeathTest, ASecondCtrlCKillsAScriptButWaitsForABurn) {
  EXPECT_EXIT(press_ctrl_c_twice(false), testing::KilledBySignal(SIGINT), "^first;$");
  EXPECT_EXIT(press_ctrl_c_twice(true), testing::KilledBySignal(SIGINT), "^first;second;$");
}

}  // namespace
}  // namespace ibsh::shell
