#pragma once

namespace dragnet::queens::lines {

// The pruning rules, under their names in docs/queens-lines.md. Only tests switch one off: that
// must change nothing but the time, and for `border` the numbering of the items.
struct Rules {
  bool border = true;
  bool matching = true;
  bool lookahead = true;
  bool tight_lookahead = true;
  bool cover_bound = true;
  bool moments = true;
  bool support = true;
};

}  // namespace dragnet::queens::lines
