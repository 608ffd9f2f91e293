#!/usr/bin/env bash
# Runs one search as a job array of shards, with no coordinator, and a merge that depends on it.
set -euo pipefail
# Slurm runs a copy of this file from its spool, far from common.sh.
if [[ ${1-} == --as ]]; then library=$3/bin; else library=$(dirname "$(readlink -f "$0")"); fi
[[ -e $library/common.sh ]] || { echo "Run this script itself: it calls sbatch." >&2 && exit 2; }
script=shards.sh
# shellcheck source=deploy/slurm/common.sh
source "$library/common.sh"

usage() {
  cat <<'END'
Usage: shards.sh DIR --shards=N [OPTION...] -- SEARCH...
   as: shards.sh ~/runs/q20 --shards=64 --time=1:00:00 -- queens 20 --queens 11 --output q20.txt

Prints the ids of the array and of the merge. The answer goes to DIR/answer, and the same command
submits the shards that are still missing. Options go to sbatch, apart from:
  --shards=N           how many parts to split the search into
  --at-once=N          how many may run at a time (default: no limit)
  --max-results-mib=N  the most that each may store
END
}

# Moves the flags that shape the answer from `search` to `merge_flags`.
split_search() {
  merge_flags=()
  set -- "${search[@]}"
  search=()
  while (($#)); do
    case $1 in
      --json | --pictures) merge_flags+=("$1") ;;
      --output=*) add_output "${1#*=}" ;;
      --output) add_output "${2-}" && shift ;;
      *) search+=("$1") ;;
    esac
    shift
  done
}

add_output() {
  [[ -n $1 && $1 != - && ! -d $1 && -w $(dirname -- "$1") ]] ||
    refuse "--output needs a file that can be written, not '$1'"
  merge_flags+=(--output "$1")
}

# A finished shard is not run again, so nothing else would notice that its input has changed.
hash_inputs() {
  local word hash
  inputs=()
  for word in "${search[@]}"; do
    [[ $word != --*=* ]] || word=${word#*=}
    [[ -f $word ]] || continue
    hash=$(sha256sum <"$word")
    inputs+=("sha256:$word=${hash%% *}")
  done
}

# As sbatch wants them: 0-3,7-7
missing_shards() {
  local shard first ranges=""
  for ((shard = 0; shard < $1; ++shard)); do
    first=$shard
    while ((shard < $1)) && [[ ! -e $dir/shards/$shard.shard ]]; do ((++shard)); done
    ((shard == first)) || ranges+=,$first-$((shard - 1))
  done
  echo "${ranges#,}"
}

submit_run() {
  local count at_once missing id after=()
  read_arguments "$@"
  take_option shards ""
  count=$value
  [[ $count =~ ^[1-9][0-9]{0,6}$ ]] || refuse "say how many parts to make, as in --shards=64"
  take_option at-once ""
  at_once=$value
  [[ $at_once =~ ^([1-9][0-9]*)?$ ]] || refuse "--at-once needs a whole number, not '$at_once'"
  take_limit
  split_search
  choose_program
  trial=$(mktemp -d)
  trap 'rm -rf -- "$trial"' EXIT
  check_search --shard "0/$count" --output "$trial/shard"
  ((${#merge_flags[@]} == 0)) || check_search --estimate "${merge_flags[@]}"
  hash_inputs
  make_run_directory
  claim_run "$script" "--shards=$count" "${search[@]}" "${inputs[@]}"
  mkdir -p -- "$dir/shards" "$dir/state"

  missing=$(missing_shards "$count")
  if [[ -n $missing ]]; then
    id=$(submit shard shard-%a.log "${options[@]}" --array="$missing${at_once:+%$at_once}" \
      -- "$count" "${search[@]}" "${limit[@]}")
    echo "$id" | tee -a "$dir/jobs"
    # Not afterok, which would leave the merge queued for ever instead of naming what is missing.
    after=(--dependency="afterany:$id")
  fi
  id=$(submit merge merge.log "${options[@]}" "${after[@]}" --cpus-per-task=1 -- "${merge_flags[@]}")
  echo "$id" | tee -a "$dir/jobs"
  say "Submitted. The answer will be in $dir/answer, and the logs in $dir/logs"
}

run_shard() {
  enter_job "$1"
  local shard=$SLURM_ARRAY_TASK_ID
  [[ ! -e $dir/shards/$shard.shard ]] || return 0
  "$dragnet" "${@:3}" --shard "$shard/$2" --threads "$SLURM_CPUS_ON_NODE" \
    --state "$dir/state/$shard" --output "$dir/shards/$shard.shard" &
  started+=($!)
  supervise alive $!
  wait $!
  rm -rf -- "$dir/state/$shard"
}

# A merge has no checkpoints, so it ignores the warning and uses all of its time.
run_merge() {
  enter_job "$1"
  trap '' USR1
  "$dragnet" merge "$dir"/shards/*.shard "${@:2}" >"$dir/answer.part" &
  started+=($!)
  keep_answer $!
}

case "${1-} ${2-}" in
  "--as shard") run_shard "${@:3}" ;;
  "--as merge") run_merge "${@:3}" ;;
  *) submit_run "$@" ;;
esac
