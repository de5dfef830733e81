#pragma once

#include "base/text_file.h"
#include "checks/finding.h"

namespace ibsh::checks {

/// Findings that a site knows of, and does not want to hear about.
class Silence {
 public:
  /// Each line has one of `codes` or `*`, and then perhaps a node's name or GUID, with or without `/PORT`.
  /// A name may have the shell's wildcards.
  void add(const TextFile& file, std::span<const std::string> codes);

  /// Takes out the findings that have such a code, and such a place at either end. Returns how many.
  std::size_t apply(const model::Fabric& fabric, std::vector<Finding>& findings) const;

 private:
  struct Rule {
    std::string code;
    std::string place;
  };

  std::vector<Rule> rules_;
};

/// The code among `codes` that `word` is, in any letter case. Fails if there is none.
const std::string& known_code(std::string_view word, std::span<const std::string> codes);

}  // namespace ibsh::checks
