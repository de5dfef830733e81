#pragma once

#include "firmware/job.h"
#include "mgmt/identity.h"

namespace ibsh::firmware {

/// The numbers are stored in backups.
enum class Method : std::uint8_t {
  sector = 1,  ///< ibis's flash MADs
  i2c = 2,     ///< an EEPROM, through ibis's I2C MADs
  mfba = 3,    ///< the flash, through access registers
};

std::string_view to_string(Method method);

/// How a flash or EEPROM is reached and divided. The devices of the first two methods do not tell.
struct Geometry {
  Method method = Method::mfba;
  std::uint32_t sector_size = 0;  ///< what is erased at once; on an EEPROM, the page that one write may fill
  std::uint32_t bank_size = 0;
  bool is_bank_relative = false;
  std::uint32_t block_size = 0;  ///< the bytes in one MAD
  mgmt::I2cDevice eeprom;
  std::chrono::milliseconds write_time{};

  static Geometry usual_for(Method method);
  /// Fails unless the sizes fit each other and a MAD.
  void check() const;
  std::string describe() const;
};

struct Microcode {
  Content bytes;
  std::uint32_t address = 0;
};

enum class Ack { given, in_doubt };

/// One device's flash or EEPROM. A refusal is a failure. A change is sent once, and silence leaves it in doubt.
class Storage {
 public:
  enum class Closing { orderly, forced };

  Storage() = default;
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  virtual ~Storage() = default;

  /// Does no harm if it is open already.
  virtual engine::Task<> open() { co_return; }
  virtual engine::Task<> close(Closing /*closing*/) { co_return; }
  /// Known once it is open, if the device tells.
  virtual std::optional<std::size_t> size() const { return std::nullopt; }
  /// The most that one read or write moves, from an address that is a multiple of it.
  virtual std::size_t block_size() const = 0;
  /// Known once it is open.
  virtual std::uint32_t erase_size() const = 0;
  virtual bool needs_erasing() const { return true; }

  virtual engine::Task<Content> read(std::uint32_t address, std::size_t size) = 0;
  virtual engine::Task<Ack> erase(std::uint32_t /*address*/) { co_return Ack::given; }
  virtual engine::Task<Ack> write(std::uint32_t address, ByteSpan data) = 0;
};

// What these are given by reference must outlive them.
std::unique_ptr<Storage> make_sector_flash(engine::Engine& engine, Lid lid, const Geometry& geometry,
                                           const Microcode& microcode);
std::unique_ptr<Storage> make_eeprom(engine::Engine& engine, Lid lid, const Geometry& geometry);
std::unique_ptr<Storage> make_register_flash(const mgmt::RegisterClient& registers);
/// Whichever of them the geometry names.
std::unique_ptr<Storage> make_storage(engine::Engine& engine, const mgmt::Endpoint& endpoint,
                                      const mgmt::Identity& identity, const Geometry& geometry,
                                      const Microcode& microcode);

/// For the raw methods, which also serve devices that do not answer GeneralInfo: their identity is empty.
engine::Task<mgmt::Identity> identity_if_told(engine::Engine& engine, Lid lid);

/// Reads whole blocks from `address` on. It counts as progress, and stops if asked when `may_stop`.
engine::Task<Content> read_range(Crew& crew, Storage& storage, std::uint32_t address, std::size_t size,
                                 bool may_stop = true);

/// Opens the storage, awaits `work`, and closes it whatever has happened.
engine::Task<> while_open(Storage& storage, engine::Task<> work);

}  // namespace ibsh::firmware
