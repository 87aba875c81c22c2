#include "connectors/hive/rpc.h"

#include <thrift/TApplicationException.h>
#include <thrift/protocol/TBinaryProtocol.h>
#include <thrift/transport/TVirtualTransport.h>

#include <algorithm>

#include "base/limits.h"
#include "connectors/common/access.h"

namespace weir::connectors::hive {
namespace {

namespace thrift = apache::thrift;
using thrift::protocol::TType;
using enum TType;

// An item may be one byte on the wire and hundreds in memory.
constexpr size_t kMostItems = 1'000'000;

// libthrift's callbacks have no other way to fail.
struct Broken : std::exception {
  explicit Broken(Error cause) : error(std::move(cause)) {}
  Error error;
};

// Thrift's own sockets would bring a second TLS client, and no deadline for a whole answer.
class Transport : public thrift::transport::TVirtualTransport<Transport> {
 public:
  explicit Transport(net::Stream stream) : stream_(std::move(stream)) {}

  // NOLINTBEGIN(bugprone-derived-method-shadowing-base-method): so Thrift wants it.
  void write(const uint8_t* bytes, uint32_t size) { request_.append(bytes, bytes + size); }

  void flush() override {
    answered_ = 0;
    const Status sent = stream_.Send(std::exchange(request_, ""));
    if (!sent) throw Broken(sent.error());
  }

  uint32_t read(uint8_t* bytes, uint32_t size) {
    if (unread_.empty()) Receive();
    const size_t count = std::min<size_t>(size, unread_.size());
    std::ranges::copy(unread_.substr(0, count), bytes);
    unread_.remove_prefix(count);
    return static_cast<uint32_t>(count);
  }
  // NOLINTEND(bugprone-derived-method-shadowing-base-method)

 private:
  void Receive() {
    const Result<std::string_view> received = stream_.Receive();
    if (!received) throw Broken(received.error());
    unread_ = *received;
    answered_ += unread_.size();
    if (answered_ <= kMaxSchemaBytes) return;
    throw Broken({ErrorKind::kLimit,
                  Format("the answer is beyond the limit of {} MiB", kMaxSchemaBytes >> 20)});
  }

  net::Stream stream_;
  std::string request_;
  std::string_view unread_;
  size_t answered_ = 0;
};

void Expect(bool is_as_expected) {
  if (!is_as_expected) throw thrift::TException("a value is of another type than Hive's");
}

}  // namespace

class Rpc::Codec {
 public:
  explicit Codec(net::Stream stream)
      : wire_(std::make_shared<Transport>(std::move(stream)), kMaxSchemaBytes, kMostItems,
              /*strict_read=*/true, /*strict_write=*/true) {}

  void Send(const std::string& method, const Argument::Struct& arguments) {
    wire_.writeMessageBegin(method, thrift::protocol::T_CALL, ++sequence_);
    Write(arguments);
    wire_.getTransport()->flush();
  }

  Status Receive(const Slot& result) {
    std::string method;
    auto kind = thrift::protocol::T_REPLY;
    int32_t sequence = 0;
    wire_.readMessageBegin(method, kind, sequence);
    if (kind == thrift::protocol::T_EXCEPTION) {
      thrift::TApplicationException failure;
      failure.read(&wire_);
      const bool is_unknown = failure.getType() == thrift::TApplicationException::UNKNOWN_METHOD;
      return Fail(is_unknown ? ErrorKind::kUnsupported : ErrorKind::kIo, "the metastore failed: {}",
                  QuoteServer(failure.what(), {}));
    }
    if (kind != thrift::protocol::T_REPLY || sequence != sequence_) {
      throw thrift::TException("it answers another call");
    }
    // A reply has one member: the result, or an exception, which starts with its message.
    items_ = 0;
    std::string message;
    const Slot::Struct refusal = {{1, &message}};
    const std::vector<int16_t> met = Read({result, {1, refusal}, {2, refusal}, {3, refusal}});
    if (std::ranges::contains(met, result.id)) return {};
    return Invalid("the metastore refuses: {}", QuoteServer(message, {}));
  }

 private:
  void Write(const std::string& text) { wire_.writeString(text); }
  void Write(int32_t number) { wire_.writeI32(number); }

  // NOLINTBEGIN(misc-no-recursion): as deep as our own structs are.
  void Write(const Argument::Struct& members) {
    for (const Argument& member : members) {
      const auto one = [&](TType type, const auto& value) {
        wire_.writeFieldBegin("", type, member.id);
        this->Write(value);
      };
      const auto list = [&](TType type, const auto& items) {
        wire_.writeFieldBegin("", T_LIST, member.id);
        wire_.writeListBegin(type, items.size());
        for (const auto& item : items) this->Write(item);
      };
      std::visit(Overloaded{[&](const std::string& text) { one(T_STRING, text); },
                            [&](const Argument::Struct& inner) { one(T_STRUCT, inner); },
                            [&](std::span<const std::string> texts) { list(T_STRING, texts); },
                            [&](const std::vector<int32_t>& numbers) { list(T_I32, numbers); }},
                 member.value);
    }
    wire_.writeFieldStop();
  }

  // Returns the ids of the slots that it has filled.
  std::vector<int16_t> Read(const Slot::Struct& slots) {
    std::vector<int16_t> met;
    while (true) {
      std::string name;
      TType type{};
      int16_t id = 0;
      wire_.readFieldBegin(name, type, id);
      if (type == T_STOP) return met;
      const auto slot = std::ranges::find(slots, id, &Slot::id);
      if (slot == slots.end()) {
        wire_.skip(type);
        continue;
      }
      std::visit([&](const auto& target) { this->Fill(type, target); }, slot->target);
      if (!std::ranges::contains(met, id)) met.push_back(id);
    }
  }

  void Fill(TType type, const Slot::Struct& slots) {
    Expect(type == T_STRUCT);
    Read(slots);
  }

  void Fill(TType type, const Slot::List& next) {
    for (auto [of, count] = StartList(type); count > 0; --count) Fill(of, next());
  }
  // NOLINTEND(misc-no-recursion)

  void Fill(TType type, std::vector<std::string>* texts) {
    for (auto [of, count] = StartList(type); count > 0; --count) Fill(of, &texts->emplace_back());
  }

  void Fill(TType type, std::string* text) {
    Expect(type == T_STRING);
    wire_.readString(*text);
  }

  void Fill(TType type, int32_t* number) {
    Expect(type == T_I32);
    wire_.readI32(*number);
  }

  void Fill(TType type, ddl::Parameters* parameters) {
    Expect(type == T_MAP);
    TType of_keys{};
    TType of_values{};
    uint32_t count = 0;
    wire_.readMapBegin(of_keys, of_values, count);
    for (Admit(count); count > 0; --count) {
      std::string key;
      Fill(of_keys, &key);
      Fill(of_values, &(*parameters)[key]);
    }
  }

  std::pair<TType, uint32_t> StartList(TType type) {
    Expect(type == T_LIST);
    std::pair<TType, uint32_t> list;
    wire_.readListBegin(list.first, list.second);
    Admit(list.second);
    return list;
  }

  void Admit(uint32_t count) {
    items_ += count;
    if (items_ <= kMostItems) return;
    throw Broken(
        {ErrorKind::kLimit, Format("the answer is beyond the limit of {} items", kMostItems)});
  }

  thrift::protocol::TBinaryProtocolT<Transport> wire_;
  int32_t sequence_ = 0;
  size_t items_ = 0;  // of this answer
};

Rpc::Rpc(net::Stream stream) : codec_(std::make_unique<Codec>(std::move(stream))) {}
Rpc::~Rpc() = default;

Status Rpc::Call(const std::string& method, const Argument::Struct& arguments, const Slot& result,
                 bool& may_pass) {
  try {
    codec_->Send(method, arguments);
    return codec_->Receive(result);
  } catch (const Broken& broken) {
    may_pass = broken.error.kind == ErrorKind::kIo;
    return std::unexpected(broken.error);
  } catch (const thrift::TException& failure) {
    return Fail(ErrorKind::kIo, "the answer is not a metastore's, or is too large: {}",
                failure.what());
  }
}

}  // namespace weir::connectors::hive
