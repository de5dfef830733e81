#include "sim/garble.h"

namespace ibsh::sim {

std::vector<Delivery> garble(const Garbling& garbling, Delivery delivery, transport::Duration timeout,
                             std::mt19937& random) {
  std::vector<Delivery> deliveries;
  auto& [reply, delay] = deliveries.emplace_back(std::move(delivery));
  if (garbling.percent == 0 || random() % 100 >= garbling.percent) return deliveries;
  const auto header = wire::load<wire::MadHeader>(reply);
  const auto scramble_from = [&](std::size_t offset) {
    for (std::size_t i = offset; i < deliveries[0].reply.size(); ++i)
      deliveries[0].reply[i] = static_cast<std::uint8_t>(random());
  };
  const auto up_to_two_timeouts = timeout * static_cast<int>(random() % 200) / 100;
  switch (garbling.kind) {
    case Garbling::Kind::duplicate: deliveries.push_back({reply, delay + up_to_two_timeouts}); break;
    case Garbling::Kind::late: delay += up_to_two_timeouts; break;
    case Garbling::Kind::cut_short: reply.resize(random() % reply.size()); break;
    case Garbling::Kind::noise: scramble_from(wire::data_offset(header.mad_class)); break;
    case Garbling::Kind::nonsense: {
      scramble_from(0);
      auto wrong = wire::load<wire::MadHeader>(reply);
      wrong.mad_class = header.mad_class;
      wrong.transaction_id = header.transaction_id;
      if (random() % 2 == 0) wrong.status = header.status;
      wire::store(reply, 0, bytes_of(wrong));
      break;
    }
  }
  return deliveries;
}

}  // namespace ibsh::sim
