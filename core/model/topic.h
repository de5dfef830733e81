#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <set>
#include <string>
#include <string_view>

namespace ibsh::model {

using Timestamp = std::chrono::sys_time<std::chrono::milliseconds>;

/// The name of something that may be read beyond the topology. Each reading declares its own; the SM's settings and
/// tables have those below. `ports` is PortInfo, which every sweep reads and no topology file has.
class Topic {
 public:
  static constexpr std::size_t longest = 24;
  static const Topic ports, losses, managers, p_keys, qos, routes, multicast;

  constexpr Topic() = default;
  constexpr explicit Topic(std::string_view name) {
    std::copy_n(name.begin(), std::min(name.size(), longest), name_.begin());
  }
  constexpr std::string_view name() const { return name_.data(); }
  constexpr bool operator==(const Topic& other) const { return name_ == other.name_; }
  constexpr auto operator<=>(const Topic& other) const { return name() <=> other.name(); }

 private:
  std::array<char, longest + 1> name_{};
};

inline constexpr Topic Topic::ports{"ports"};
inline constexpr Topic Topic::losses{"losses"};
inline constexpr Topic Topic::managers{"sms"};
inline constexpr Topic Topic::p_keys{"pkeys"};
inline constexpr Topic Topic::qos{"qos"};
inline constexpr Topic Topic::routes{"routes"};
inline constexpr Topic Topic::multicast{"multicast"};

inline std::string to_string(const Topic& topic) { return std::string(topic.name()); }

using Topics = std::set<Topic>;

}  // namespace ibsh::model
