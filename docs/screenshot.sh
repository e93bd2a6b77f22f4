#!/usr/bin/env bash
# Makes explorer.png from a real run. Needs tmux, rsvg-convert and the font DejaVu Sans Mono.
set -euo pipefail
cd "$(dirname "$0")/.."
work=$(mktemp -d)
terminal() { tmux -u -f /dev/null -S "$work/tmux" "$@"; }
trap 'terminal kill-server 2>/dev/null; rm -r "$work"' EXIT
await() {
  for _ in {1..1200}; do
    terminal capture-pane -p | grep -qE "$1" && return
    sleep 0.05
  done
  echo "the screen never showed: $1" >&2
  return 1
}

go build -o "$work/driftscope" .
terminal new-session -d -x 124 -y 33 "COLORTERM=truecolor '$work/driftscope'" \; set status off
await ' 7,[0-9]{3} / '
terminal send-keys B
await ' 9,[5-9][0-9]{2} / '

# freeze knows the full reset, but not the one for the foreground alone.
terminal capture-pane -e -p | sed $'s/\e\\[39m/\e[0m/g' |
  go run github.com/charmbracelet/freeze@v0.2.2 --language ansi --output "$work/explorer.svg" \
    --font.family 'DejaVu Sans Mono' --line-height 1.15 --padding 14 --border.radius 8
rsvg-convert --zoom 1.5 --output docs/explorer.png "$work/explorer.svg"
