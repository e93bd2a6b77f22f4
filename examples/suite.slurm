#!/usr/bin/env bash
# Shares a study among the tasks of a Slurm job array, and assembles it in a job that waits for them:
#
#   examples/suite.slurm 16 suite a.toml b.toml --tune --table results.tex --plot profile.pdf
#
# Any command that takes --cache will do. Start it in a folder that the nodes share. Slurm's own
# variables, such as SBATCH_PARTITION and SBATCH_TIMELIMIT, hold for both jobs.
set -euo pipefail

if [ $# -lt 2 ]; then
  echo "usage: $0 SHARDS COMMAND [ARGUMENT...]" >&2
  exit 2
fi
shards=$1
shift
cores=${CORES:-1}
study=$(printf '%q ' "${DRIFTSCOPE:-driftscope}" "$@" --cache "${CACHE:-cache}" --workers "$cores")

submit() { # a command line, then options of sbatch
  printf '#!/usr/bin/env bash\nexec %s\n' "$1" | sbatch --parsable --cpus-per-task="$cores" "${@:2}" | cut -d';' -f1
}

array=$(submit "$study --shard \$SLURM_ARRAY_TASK_ID/$shards" --array="1-$shards" --output='shard-%A-%a.log')
# afterany: what a failed task left undone is computed here.
last=$(submit "$study" --dependency="afterany:$array" --output='result-%j.txt' --error='result-%j.log')
echo "Job $array computes the shards. Job $last will write result-$last.txt."
