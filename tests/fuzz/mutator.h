// Changes a message a field at a time, for inputs whose raw bytes would seldom survive a change.
#pragma once

#include <google/protobuf/any.pb.h>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>

namespace dragnet::fuzz {

class Mutator {
 public:
  explicit Mutator(unsigned seed) : random_(seed) {}

  size_t Below(size_t bound) { return random_() % bound; }
  // As libFuzzer would change them.
  std::string Bytes(std::string bytes);
  void MutateMessage(google::protobuf::Message& message);

 private:
  using FieldDescriptor = google::protobuf::FieldDescriptor;

  uint64_t Number(uint64_t old);
  bool MutatePacked(google::protobuf::Any& any);
  void MutateSingle(google::protobuf::Message& message, const FieldDescriptor* field);
  void MutateRepeated(google::protobuf::Message& message, const FieldDescriptor* field);

  std::mt19937_64 random_;
};

// Each fuzzer that links mutator.cc defines this.
std::string MutateInput(const std::string& input, Mutator& mutator);

}  // namespace dragnet::fuzz
