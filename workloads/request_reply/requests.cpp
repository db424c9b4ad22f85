#include "workloads/request_reply/requests.hpp"

namespace weft {

Requests::Requests(const RequestKeys& keys, Sources sources, NodeId hosts, Seconds opening, std::uint64_t seed)
    : keys_(keys),
      sources_(std::move(sources)),
      opening_(opening),
      random_(seed, 1),
      servers_(keys.service_slots ? hosts : 0) {
  for (NodeId host = 0; host < hosts; ++host)
    if (sources_.weight_of(host) > 0) clients_.push_back(host);
}

void Requests::start(Network& network, JobId job) {
  network_ = &network;
  job_ = job;
  if (!keys_.outstanding) return await_next_of_all();
  for (std::size_t round = 0; round < *keys_.outstanding; ++round)
    for (const NodeId client : clients_) after(random_.uniform() * opening_, [this, client] { think(client); });
}

void Requests::think(NodeId client) {
  if (keys_.think_time == 0) return make(client, sources_.destination_of(client));
  after(random_.exponential(keys_.think_time), [this, client] { make(client, sources_.destination_of(client)); });
}

void Requests::await_next_of_all() {
  network_->set_timer(next_of_all_ += sources_.time_to_next(), timers_++, [this] {
    const Message message = sources_.next_message();
    make(message.from, message.to);
    await_next_of_all();
  });
}

void Requests::make(NodeId client, NodeId server) {
  Request request{.client = client,
                  .server = server,
                  .is_write = keys_.write_share > 0 && random_.chance(keys_.write_share),
                  .made = network_->now()};
  on_made(request);
  send(request);
}

void Requests::delivered(const Message& message) {
  Request request = under_way_.extract(message.id).mapped();
  if (request.is_served) {
    on_completed(request);
    if (keys_.outstanding) think(request.client);
    return;
  }
  request.arrived = network_->now();
  if (keys_.service_slots && servers_[request.server].busy == *keys_.service_slots)
    return servers_[request.server].waiting.push_back(request);
  serve(request);
}

void Requests::serve(Request request) {
  request.is_served = true;
  request.service_wait = network_->now() - request.arrived;
  if (keys_.service_time == 0) return send(request);
  if (keys_.service_slots) ++servers_[request.server].busy;
  after(keys_.service_time, [this, request] { end_service(request); });
}

void Requests::end_service(const Request& request) {
  send(request);
  if (!keys_.service_slots) return;
  Server& server = servers_[request.server];
  --server.busy;
  if (server.waiting.empty()) return;
  serve(server.waiting.front());
  server.waiting.pop_front();
}

void Requests::send(const Request& request) {
  const MessageMix::Kind kind = keys_.kind_of(request.is_write, request.is_served);
  Message message{
      .from = request.client, .to = request.server, .size = kind.size, .job = job_, .virtual_network = kind.network};
  if (request.is_served) std::swap(message.from, message.to);
  under_way_.emplace(network_->send(message), request);
}

void Requests::after(Seconds delay, std::function<void()> action) {
  network_->set_timer(network_->now() + delay, timers_++, std::move(action));
}

}  // namespace weft
