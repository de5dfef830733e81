#include "mgmt/peripherals.h"
#include "swig/ibis_session.h"
#include "swig/vendor_call.h"

namespace ibsh::tcl {
namespace {

using namespace wire;

constexpr const char* cr_read_failure = "ERROR : Fail to read CR space";
constexpr const char* write_failure = "ERROR : Fail to write CR space";

VendorCall::MakeRequest reading(std::uint32_t address) {
  return [=](Lid to) { return mgmt::CrSpace(to, MadClass::vendor_cr).read(address, sizeof(Be32)); };
}

VendorCall::MakeRequest writing(std::uint32_t address, Be32 data) {
  return [=](Lid to) { return mgmt::CrSpace(to, MadClass::vendor_cr).write(address, bytes_of(data)); };
}

std::string cr_record(const engine::Reply& reply) {
  return key_pair("vendor_key", reply) + ' ' + hex_pair("data", reply.attribute<Be32>());
}

}  // namespace

int crMultiMaxGet(Context& context) { return vsMultiMaxGet(context); }

int crDestroy(Context& context) {
  require_bound(context);
  return 0;
}

std::string crRead(Context& context, std::uint16_t lid, std::uint32_t address) {
  return cr_record(VendorCall(context, "crRead", cr_read_failure).ask(lid, reading(address)));
}

int crWrite(Context& context, std::uint16_t lid, std::uint32_t data, std::uint32_t address) {
  return VendorCall(context, "crWrite", write_failure).send(1, {lid}, writing(address, data)).require_all();
}

std::string crReadMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t address) {
  return VendorCall(context, "crReadMulti", cr_read_failure)
      .send(num, lid_list, reading(address))
      .list([](const engine::Reply& reply) { return '{' + cr_record(reply) + '}'; }, "Fail to obtain CR mad response");
}

int crWriteMulti(Context& context, std::uint32_t num, const LidList& lid_list, std::uint32_t data,
                 std::uint32_t address) {
  return VendorCall(context, "crWriteMulti", write_failure).send(num, lid_list, writing(address, data)).require_all();
}

}  // namespace ibsh::tcl
