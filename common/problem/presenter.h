// The part of a problem that turns answers and records into text.
#pragma once

#include <absl/status/statusor.h>

#include <string>
#include <string_view>

#include "common/util/json_text.h"

namespace google::protobuf {
class Any;
}

namespace dragnet {

// Where standard output goes. A terminal gets pictures, and a pipe plain lines.
struct Display {
  bool terminal = false;
  bool colour = false;
};

// Records come from the network: no bytes may crash a presenter.
class Presenter {
 public:
  virtual ~Presenter() = default;

  // A record's line in --output, without the line end.
  virtual std::string RecordLine(std::string_view record) const { return std::string(record); }

  // Adds the answer's fields to the --json object. The framework adds `seconds` and the like.
  virtual absl::Status AnswerJson(const google::protobuf::Any& answer, Json& object) const = 0;
  // The answer for people, in whole lines.
  virtual absl::StatusOr<std::string> AnswerText(const google::protobuf::Any& answer,
                                                 const Display& display) const = 0;

  // True for a job whose records are its answer. Without --output they go to standard output (as
  // JSON Lines with --json), and AnswerText goes to standard error if that is a terminal. With
  // --output, standard output gets the answer as for any other job.
  virtual bool prints_records() const { return false; }
  // For such a job with one answer, not one for each input: --json then prints the answer's object,
  // with the records' lines as an array under this name.
  virtual std::string records_field() const { return {}; }
  // Fills a record's object for JSON Lines. By default: {"record": its line}.
  virtual void RecordJson(std::string_view record, Json& object) const;
  // RecordLine, for a terminal.
  virtual std::string RecordLineForPeople(std::string_view record) const {
    return RecordLine(record);
  }
  // What a terminal shows, in whole lines, when a job printed just one record.
  virtual std::string RecordPicture(std::string_view record, const Display& /*display*/) const {
    return RecordLine(record) + '\n';
  }
};

}  // namespace dragnet
