#include "readings/product.h"

#include "readings/declare.h"
#include "wire/product_register.h"

namespace ibsh::readings {
namespace {

engine::Task<> read_product(Device& device) {
  // The rest is a trade name, without which the register fits fewer bytes.
  const mgmt::RegisterReply reply = co_await device.ask(wire::Msgi{}, offsetof(wire::Msgi, product));
  if (reply.is_unsupported()) co_return;
  reply.require(wire::Msgi::name);
  const auto label = reply.as<wire::Msgi>();
  device.add(Product{text_of_field(label.part), text_of_field(label.revision), text_of_field(label.serial)});
}

Declaration declare_product() {
  return {of<Product>({.help = "What a switch's label says",
                       .devices = Devices::switches,
                       .pace = Pace::after_change,
                       .fields = {field("part", &Product::part, Role::identity, "The part number"),
                                  field("revision", &Product::revision, Role::identity, "The hardware's revision"),
                                  field("serial", &Product::serial, Role::identity, "The serial number")}}),
          Declaration::Via::registers, read_product};
}

const Entry product_entry(declare_product);

}  // namespace
}  // namespace ibsh::readings
