#pragma once

// What a file of this folder needs to declare a reading. product.cpp is the shortest example.

#include "base/firmware_version.h"
#include "model/reading.h"
#include "readings/device.h"

namespace ibsh::readings {

/// A reading, and how to ask a device for it.
struct Declaration {
  enum class Via : std::uint8_t {
    standard,      ///< SMPs or the PMA, which every device has
    general_info,  ///< only `Device::identity`
    registers,     ///< `Device::read`
  };

  model::Reading reading;
  Via via = Via::registers;
  /// Adds the device's rows. It may also leave requests with the engine, whose callbacks do that later.
  engine::Task<> (*read)(Device&) = nullptr;
  /// For a reading that only follows something up: it is read after the others, and only of these subjects.
  bool (*is_called_for)(const model::Fabric&, model::PortRef) = nullptr;
};

/// One of these at namespace scope puts a reading into the catalog, so that no list of them has to be kept.
class Entry {
 public:
  explicit Entry(Declaration (*declare)()) noexcept;
  Entry(const Entry&) = delete;
  Entry& operator=(const Entry&) = delete;

  static const std::vector<Declaration>& all();

 private:
  Declaration (*declare_)();
  const Entry* next_;
};

/// Gives a reading the topic and the table of its type of row.
template <class Row>
model::Reading of(model::Reading reading) {
  reading.topic = Row::topic;
  reading.make_samples = [](const model::Reading& declared) -> std::shared_ptr<model::Samples> {
    return std::make_shared<model::SamplesOf<Row>>(declared);
  };
  return reading;
}

/// Members become values, and back. It is a class, so that the overloads can call each other in any order.
struct Codec {
  template <class T>
  static Value encode(const T& member) {
    if constexpr (std::is_enum_v<T> || std::same_as<T, FirmwareVersion>) {
      return to_string(member);
    } else {
      return member;
    }
  }
  template <class T>
  static Value encode(const std::optional<T>& maybe) {
    return maybe ? encode(*maybe) : Value();
  }
  template <class T>
  static Value encode(const std::vector<T>& items) {
    List list;
    for (const T& item : items) list.push_back(encode(item));
    return list.empty() ? Value() : Value(std::move(list));
  }
  static Value encode(model::CounterValue count) { return from_count(count); }
  static Value encode(model::Timestamp time) { return static_cast<std::uint64_t>(time.time_since_epoch().count()); }

  static void decode(const Value& value, bool& flag);
  static void decode(const Value& value, double& number);
  static void decode(const Value& value, std::string& text);
  static void decode(const Value& value, Guid& guid);
  static void decode(const Value& value, FirmwareVersion& version);
  static void decode(const Value& value, model::CounterValue& count);
  static void decode(const Value& value, model::Timestamp& time);
  template <std::unsigned_integral T>
  static void decode(const Value& value, T& number) {
    number = static_cast<T>(number_in(value, std::numeric_limits<T>::max()));
  }
  /// An enumeration has eight bits, and a `to_string` that takes any code.
  template <class T>
    requires std::is_enum_v<T>
  static void decode(const Value& value, T& code) {
    code = static_cast<T>(code_in(value, [](std::uint8_t each) { return std::string(to_string(T{each})); }));
  }
  template <class T>
  static void decode(const Value& value, std::optional<T>& maybe) {
    if (!value.is_unknown()) decode(value, maybe.emplace(T{}));
  }
  template <class T>
  static void decode(const Value& value, std::vector<T>& items) {
    for (const Value& item : items_in(value)) decode(item, items.emplace_back());
  }

 private:
  static std::uint64_t number_in(const Value& value, std::uint64_t most);
  static std::uint8_t code_in(const Value& value, std::string (*name_of_code)(std::uint8_t));
  static std::span<const Value> items_in(const Value& value);
};

using Role = model::Field::Role;

template <class Row, class Member>
model::Field field(std::string_view name, Member Row::*member, Role role, std::string help,
                   std::string_view unit = {}) {
  return {name,
          role,
          unit,
          std::move(help),
          [member](const void* row) { return Codec::encode(static_cast<const Row*>(row)->*member); },
          [member](void* row, const Value& value) { Codec::decode(value, static_cast<Row*>(row)->*member); }};
}

/// A value that follows from the others, and so is not saved.
template <class Row, class Result>
model::Field derived(std::string_view name, Result (*derive)(const Row&), Role role, std::string help,
                     std::string_view unit = {}) {
  return {name, role, unit, std::move(help),
          [derive](const void* row) { return Codec::encode(derive(*static_cast<const Row*>(row))); }};
}

template <class Row>
model::Reading::Change change(std::string_view name, std::string_view noun,
                              std::optional<std::pair<std::string, std::string>> (*describe)(const Row&, const Row&)) {
  return {name, noun, [describe](const void* before, const void* after) {
            return describe(*static_cast<const Row*>(before), *static_cast<const Row*>(after));
          }};
}

using Subject = model::Reading::Subject;
using Devices = model::Reading::Devices;
using Pace = model::Reading::Pace;

}  // namespace ibsh::readings
