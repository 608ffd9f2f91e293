#include "tests/fuzz/mutator.h"

#include <algorithm>
#include <bit>
#include <memory>

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace dragnet::fuzz {

std::string Mutator::Bytes(std::string bytes) {
  const size_t size = bytes.size();
  bytes.resize(size + 48);
  bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
  return bytes;
}

// Small, near the old one, near a power of two, or anything.
uint64_t Mutator::Number(uint64_t old) {
  const uint64_t nudge = Below(3) - 1;
  const uint64_t choices[] = {
      Below(10), Below(70), old + nudge, nudge, (uint64_t{1} << Below(64)) + nudge, random_()};
  return choices[Below(std::size(choices))];
}

bool Mutator::MutatePacked(google::protobuf::Any& any) {
  const auto* type = google::protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(
      any.type_url().substr(any.type_url().rfind('/') + 1));
  if (type == nullptr) return false;
  const std::unique_ptr<google::protobuf::Message> message(
      google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
  if (!message->ParseFromString(any.value())) return false;
  MutateMessage(*message);
  return any.PackFrom(*message);
}

void Mutator::MutateMessage(google::protobuf::Message& message) {
  auto* any = dynamic_cast<google::protobuf::Any*>(&message);
  if (any != nullptr && Below(8) != 0 && MutatePacked(*any)) return;
  const auto& type = *message.GetDescriptor();
  const FieldDescriptor* field = type.field(static_cast<int>(Below(type.field_count())));
  // A submit's options have most of its fields.
  if (const auto* options = type.FindFieldByName("options"); options && Below(4) != 0) {
    field = options;
  }
  if (Below(16) == 0) return message.GetReflection()->ClearField(&message, field);
  field->is_repeated() ? MutateRepeated(message, field) : MutateSingle(message, field);
}

void Mutator::MutateSingle(google::protobuf::Message& message, const FieldDescriptor* field) {
  const auto& fields = *message.GetReflection();
  switch (field->cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return MutateMessage(*fields.MutableMessage(&message, field));
    case FieldDescriptor::CPPTYPE_STRING:
      return fields.SetString(&message, field, Bytes(fields.GetString(message, field)));
    case FieldDescriptor::CPPTYPE_BOOL:
      return fields.SetBool(&message, field, !fields.GetBool(message, field));
    case FieldDescriptor::CPPTYPE_ENUM:
      return fields.SetEnumValue(&message, field, static_cast<int>(Below(10)) - 1);
    case FieldDescriptor::CPPTYPE_INT32:
      return fields.SetInt32(&message, field, Number(fields.GetInt32(message, field)));
    case FieldDescriptor::CPPTYPE_UINT32:
      return fields.SetUInt32(&message, field, Number(fields.GetUInt32(message, field)));
    case FieldDescriptor::CPPTYPE_UINT64:
      return fields.SetUInt64(&message, field, Number(fields.GetUInt64(message, field)));
    case FieldDescriptor::CPPTYPE_DOUBLE:
      // As bits, that includes the tiny, the huge and not-a-number.
      return fields.SetDouble(&message, field,
                              Below(2) == 0 ? Number(0) : std::bit_cast<double>(Number(0)));
    default:
      return;
  }
}

void Mutator::MutateRepeated(google::protobuf::Message& message, const FieldDescriptor* field) {
  const auto& fields = *message.GetReflection();
  const int size = fields.FieldSize(message, field);
  const int at = static_cast<int>(Below(size + 1));
  if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
    if (at == size) fields.AddMessage(&message, field);
    MutateMessage(*fields.MutableRepeatedMessage(&message, field, at));
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_STRING) {
    if (at == size) {
      fields.AddString(&message, field,
                       size > 0 ? fields.GetRepeatedString(message, field, 0) : "");
    }
    fields.SetRepeatedString(&message, field, at,
                             Bytes(fields.GetRepeatedString(message, field, at)));
  } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_UINT64) {
    if (at == size) fields.AddUInt64(&message, field, 0);
    fields.SetRepeatedUInt64(&message, field, at, Number(0));
  }
}

}  // namespace dragnet::fuzz

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  const google::protobuf::LogSilencer quiet;
  dragnet::fuzz::Mutator mutator(seed);
  const std::string input = dragnet::fuzz::MutateInput({data, data + size}, mutator);
  if (input.size() > max_size) return size;
  std::ranges::copy(input, data);
  return input.size();
}
