#pragma once

// ibis's vs*, cr* and bbm* commands. SWIG reads this file too: names are those that ibis's usage messages show.

#include "swig/ibis_pm.h"
#include "wire/layout.h"

namespace ibsh::tcl {

using DwordList = std::vector<wire::Be32>;
using ByteList = std::vector<wire::BigEndian<std::uint8_t>>;

// NOLINTBEGIN(readability-identifier-naming)
int vsMultiMaxGet(Context& context);
std::string vsCpuRead(Context& context, std::uint16_t lid, std::uint32_t size, std::uint8_t cpu_traget_size,
                      std::uint32_t address);
int vsCpuWrite(Context& context, std::uint16_t lid, std::uint32_t size, std::uint8_t cpu_traget_size,
               const DwordList& data, std::uint32_t address);
std::string vsI2cRead(Context& context, std::uint16_t lid, std::uint8_t port_num, std::uint8_t device_id,
                      std::uint32_t size, std::uint32_t address);
int vsI2cWrite(Context& context, std::uint16_t lid, std::uint8_t port_num, std::uint8_t device_id, std::uint32_t size,
               std::uint32_t address, const DwordList& data);
std::string vsI2cReadMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint8_t port_num,
                           std::uint8_t device_id, std::uint32_t size, std::uint32_t address);
std::string vsI2cWriteMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint8_t port_num,
                            std::uint8_t device_id, std::uint32_t size, std::uint32_t address, const DwordList& data);
std::string vsGpioRead(Context& context, std::uint16_t lid);
int vsGpioWrite(Context& context, std::uint16_t lid, std::uint64_t gpio_mask, std::uint64_t gpio_data);
int vsSWReset(Context& context, std::uint32_t num, const LidList& lid_list);
std::string vsFlashStartMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t last,
                              std::uint32_t size, std::uint32_t address, const DwordList& data);
std::string vsFlashStopMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t force);
std::string vsFlashSetBankMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t address);
std::string vsFlashEraseSectorMulti(Context& context, std::uint32_t num, const LidList& lid_list,
                                    std::uint32_t address);
std::string vsFlashReadSectorMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t size,
                                   std::uint32_t address);
int vsFlashWriteSectorMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t size,
                            std::uint32_t address, const DwordList& data);
std::string vsMirrorRead(Context& context, std::uint16_t lid);
int vsMirrorWrite(Context& context, std::uint16_t lid, std::uint32_t rx_mirror, std::uint32_t tx_mirror);
std::string vsGetGeneralInfo(Context& context, std::uint16_t lid);
std::string vsGetPrivateLFTMap(Context& context, std::uint16_t lid, std::uint8_t upper_ports);

int crMultiMaxGet(Context& context);
int crDestroy(Context& context);
std::string crRead(Context& context, std::uint16_t lid, std::uint32_t address);
int crWrite(Context& context, std::uint16_t lid, std::uint32_t data, std::uint32_t address);
std::string crReadMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t address);
int crWriteMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t data,
                 std::uint32_t address);

std::string bbmVpdRead(Context& context, std::uint16_t lid, std::uint8_t vpd_device_selector, std::uint16_t bytes_num,
                       std::uint16_t offset);
int bbmVpdWrite(Context& context, std::uint16_t lid, std::uint8_t vpd_device_selector, std::uint16_t bytes_num,
                std::uint16_t offset, const ByteList& p_data);
std::string bbmBSNRead(Context& context, std::uint16_t lid);
std::string bbmVSDRead(Context& context, std::uint16_t lid);
std::string bbmFWVerRead(Context& context, std::uint16_t lid);
std::string bbmModRead(Context& context, std::uint16_t lid);
std::string bbmChaRead(Context& context, std::uint16_t lid);
// NOLINTEND(readability-identifier-naming)

}  // namespace ibsh::tcl
