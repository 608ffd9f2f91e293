#pragma once

namespace dragnet::queens::lines {

// The pruning rules, under their names in docs/queens-lines.md. Only tests switch one off: that
// must change nothing but the time, and for `border` the numbering of the items.
struct Rules {
  bool border = true;
  bool matching = true;
  bool lookahead = true;
  bool tight_lookahead = true;
  bool sieve = true;
  bool rings = true;
  bool cover_bound = true;
  bool moments = true;
  bool support = true;
  // No rule: off, small boards run the code that is otherwise kept for those beyond 32x32.
  bool narrow_masks = true;
};

}  // namespace dragnet::queens::lines
