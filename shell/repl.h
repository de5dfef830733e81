#pragma once

#include "shell/evaluator.h"

namespace ibsh::shell {

/// The prompt, until the end of input.
void run_repl(Evaluator& evaluator, const std::string& banner, const std::string& prompt);

}  // namespace ibsh::shell
