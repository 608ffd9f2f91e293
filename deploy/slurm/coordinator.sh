#!/usr/bin/env bash
# Runs one search on a coordinator and workers in an allocation, across as many time limits as it
# takes.
set -euo pipefail
# Slurm runs a copy of this file from its spool, far from common.sh.
if [[ ${1-} == --as ]]; then library=$3/bin; else library=$(dirname "$(readlink -f "$0")"); fi
[[ -e $library/common.sh ]] || { echo "Run this script itself: it calls sbatch." >&2 && exit 2; }
script=coordinator.sh
# shellcheck source=deploy/slurm/common.sh
source "$library/common.sh"

usage() {
  cat <<'END'
Usage: coordinator.sh DIR [OPTION...] -- SEARCH...
   as: coordinator.sh ~/runs/q24 --nodes=4 --exclusive --time=4:00:00 -- queens 24 --output q24.txt

Prints the Slurm job's id. The answer goes to DIR/answer, and the same command resumes.
Options go to sbatch, apart from:
  --listen=HOST:PORT   where the coordinator listens (default: 0.0.0.0:0, any free port)
  --http=HOST:PORT     where it serves the dashboard (default: off)
  --max-results-mib=N  the most that it stores for the job
END
}

submit_run() {
  read_arguments "$@"
  take_option listen 0.0.0.0:0
  local id flags=("--listen=$value")
  take_option http off
  flags+=("--http=$value")
  take_limit
  choose_program
  check_search --estimate
  make_run_directory
  claim_run "$script" "${search[@]}"
  id=$(submit coordinator coordinator-%j.log "${options[@]}" \
    -- "${flags[@]}" "${limit[@]}" -- "${search[@]}")
  echo "$id" | tee "$dir/jobs"
  say "Submitted. The answer will be in $dir/answer, and the log in $dir/logs"
}

starting() { [[ ! -e $dir/state/client.access ]] && alive "$coordinator"; }
searching() { alive "$client" && alive "$coordinator" && alive "$workers"; }

# run_coordinator DIR FLAG... -- SEARCH...
run_coordinator() {
  enter_job "$1"
  local flags=()
  while shift && [[ $1 != -- ]]; do flags+=("$1"); done
  # It names the last node. The coordinator writes it again, with the same keys, once it is up.
  rm -f -- "$dir/state/client.access"
  "$dragnet" coordinator --state "$dir/state" --secure "${flags[@]}" &
  coordinator=$!
  started+=("$coordinator")
  supervise starting
  alive "$coordinator" || wait "$coordinator"

  start_workers --access "$dir/state/worker.access"
  workers=$!
  # With the same request id, a requeued script gets its job back.
  "$dragnet" "${@:2}" --access "$dir/state/client.access" --request-id slurm >"$dir/answer.part" &
  client=$!
  started+=("$client")
  supervise searching
  if alive "$client"; then
    say "The coordinator or every worker has stopped. The same command resumes this run."
    exit 1
  fi
  keep_answer "$client"
}

if [[ ${1-} == --as ]]; then run_coordinator "${@:3}"; else submit_run "$@"; fi
